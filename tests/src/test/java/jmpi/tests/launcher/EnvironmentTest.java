package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.CLASSES;
import static jmpi.tests.launcher.Programs.JAVA;
import static jmpi.tests.launcher.Programs.REPORT;
import static jmpi.tests.launcher.Programs.assertPrints;
import static jmpi.tests.launcher.Programs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.internal.startup.settings.Setting;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi-info}, and jobs on hosts that are set up in awkward ways. */
class EnvironmentTest {
    @Test
    void infoListsEverySetting() {
        JobResult result =
                Job.tool("jmpi-info").env("JMPI_MAX_SHARED", "64m").run().assertSuccess();
        assertThat(result.lines()).contains("  JMPI_MAX_SHARED = 64m (environment)");
        assertThat(Setting.values()).allMatch(setting -> result.stdout().contains(setting.variable() + " = "));
    }

    @Test
    void infoReportsABadSetting() {
        JobResult result =
                Job.tool("jmpi-info").env("JMPI_TRANSPROT", "shm").run().assertStatus(2);
        assertThat(result.stderr())
                .startsWith("jmpi-info: ")
                .contains("JMPI_TRANSPORT")
                .hasLineCount(1);
    }

    @Test
    void plainJavaIsAJobOfOneRank() {
        String classPath = runtimeJars() + ":" + CLASSES;
        assertPrints(Job.command(JAVA, "--enable-native-access=ALL-UNNAMED", "-cp", classPath, REPORT, "size"), "0 1");
    }

    @Test
    void theRuntimeWorksOnTheModulePath() {
        Job job = Job.command(
                JAVA,
                "--enable-native-access=jmpi.ffi",
                "-p",
                runtimeJars(),
                "--add-modules",
                "jmpi",
                "-cp",
                CLASSES,
                REPORT,
                "size");
        assertPrints(job, "0 1");
    }

    @Test
    void anOlderJavaHomeIsPassedOver(@TempDir Path oldJdk) throws IOException {
        Files.writeString(oldJdk.resolve("release"), "JAVA_VERSION=\"17.0.2\"\n");
        Path bin = Files.createDirectory(oldJdk.resolve("bin"));
        Files.copy(Path.of("/bin/false"), bin.resolve("java"));
        Files.copy(Path.of("/bin/false"), bin.resolve("javac"));
        String home = System.getProperty("java.home");
        Job job = report("property", "java.home")
                .env("JAVA_HOME", oldJdk.toString())
                .env("PATH", home + "/bin:" + System.getenv("PATH"));
        assertPrints(job, "0 " + home, "1 " + home);
    }

    @Test
    void theHostNameNeedNotResolve() {
        // With no network either, so that no look-up could leave the namespace.
        String[] isolated = {"unshare", "-run", "sh", "-c", "hostname nowhere.invalid && exec \"$@\"", "sh"};
        Needs.toRun("namespaces", isolated);
        assertPrints(report("size").under(isolated), "0 2", "1 2");
    }

    private static String runtimeJars() {
        return Job.tool("jmpi-info", "--classpath")
                .run()
                .assertSuccess()
                .stdout()
                .strip();
    }
}
