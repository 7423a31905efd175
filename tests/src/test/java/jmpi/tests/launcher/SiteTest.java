package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertPrints;
import static jmpi.tests.launcher.Programs.javaCommand;
import static jmpi.tests.launcher.Programs.report;
import static jmpi.tests.launcher.Programs.signal;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import jmpi.tests.RunningJob;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What sites and containers put around a job. */
class SiteTest {
    @TempDir
    Path folder;

    @Test
    void variablesThatAreNoSettingsAreLeftAlone() {
        assertPrints(
                report("size")
                        .env("JMPI_HOME", "/opt/jmpi")
                        .env("JMPI_PORT", "tcp://svc:80")
                        .env("JMPI_SERVICE_HOST", "svc"),
                "0 2",
                "1 2");
        assertThat(report("size")
                        .env("JMPI_MAX_SHARD", "1g")
                        .run()
                        .assertStatus(2)
                        .stderr())
                .contains("JMPI_MAX_SHARED");
    }

    @Test
    void ranksInUserNamespacesOfTheirOwnAreOneJob() {
        Needs.toRun("user namespaces", "unshare", "--user", "--map-root-user");
        Job job = Job.jmpirun(
                javaCommand("-np", "3", "unshare", "--user", "--map-root-user", "java", Programs.REPORT, "size"));
        assertThat(UcxVersion.SYSTEM.onLoopback(job).run().assertSuccess().lines())
                .containsExactlyInAnyOrder("0 3", "1 3", "2 3");
    }

    @Test
    void aSettingDemandsALauncher() {
        Job alone = Job.command(Path.of("env"), javaCommand("java", Programs.REPORT, "size"));
        assertPrints(alone, "0 1");
        assertThat(alone.env("JMPI_REQUIRE_LAUNCHER", "1").run().assertStatus(1).stderr())
                .contains("JMPI_REQUIRE_LAUNCHER");
        assertPrints(report("size").env("JMPI_REQUIRE_LAUNCHER", "1"), "0 2", "1 2");
    }

    @Test
    void argumentsThatTheLocaleWouldGarbleAreRefused() {
        JobResult result = Job.jmpirun("-np", "1", "echo")
                .under("bash", "-c", "LC_ALL=C exec \"$@\" $'\\303\\251'", "bash")
                .run();
        assertThat(result.assertStatus(2).stderr()).contains("argument 4", "LC_ALL=C.UTF-8");
    }

    @Test
    void aWarningReachesTheRanksThatHandleIt() throws IOException {
        Files.writeString(folder.resolve("Warned.java"), """
                import java.util.concurrent.Semaphore;
                public class Warned {
                    public static void main(String[] args) {
                        try (jmpi.Mpi mpi = jmpi.Mpi.init()) {
                            Semaphore warned = new Semaphore(0);
                            if (mpi.world().rank() == 0) {
                                sun.misc.Signal.handle(new sun.misc.Signal("USR2"), signal -> warned.release());
                                System.out.println("ready");
                                warned.acquireUninterruptibly();
                            }
                            mpi.world().barrier();
                        }
                    }
                }
                """);
        try (RunningJob job = Job.jmpirun("-np", "3", "Warned.java").in(folder).start()) {
            job.readUntil("ready");
            signal("USR2", job.pid());
            job.await().assertSuccess();
        }
    }

    @Test
    void theGraceLetsRanksFinishACheckpoint() {
        String script = "trap 'sleep 3; echo saved; exit' TERM; sleep 600 & echo ready; wait";
        try (RunningJob job =
                Job.jmpirun("-np", "1", "--grace", "1m", "sh", "-c", script).start()) {
            job.readUntil("ready");
            signal("TERM", job.pid());
            assertThat(job.await().assertStatus(143).lines()).contains("saved");
        }
    }

    @Test
    void aProgressBarShowsOnATerminal() {
        String line = "bin/jmpirun -np 1 sh -c 'while :; do printf \"\\rbar\"; sleep 0.02; done'";
        try (RunningJob job =
                Job.command(Needs.program("script"), "-qc", line, "/dev/null").start()) {
            assertThat(job.readUntil("\rbar")).isEmpty();
        }
    }
}
