package jmpi.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;

/** Where the test programs are, and the checks that most launcher tests make. */
final class Programs {
    /** Holds the programs but not jmpi, whose jars the launcher has to add. */
    static final String CLASSES =
            Job.CHECKOUT.resolve("tests/target/test-classes").toString();

    static final String REPORT = Report.class.getName();
    static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private Programs() {}

    /** Two ranks of {@link Report}. */
    static Job report(String... arguments) {
        return Job.of(2, Report.class, arguments);
    }

    /** Packs {@link Report} as a runnable jar. */
    static String reportJar(Path folder) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, REPORT);
        Path file = folder.resolve("app.jar");
        String entry = REPORT.replace('.', '/') + ".class";
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            jar.putNextEntry(new JarEntry(entry));
            Files.copy(Path.of(CLASSES, entry), jar);
        }
        return file.toString();
    }

    /** The job succeeds and prints these lines, in any order, and nothing else. */
    static void assertPrints(Job job, String... lines) {
        JobResult result = job.run().assertSuccess();
        assertThat(result.lines()).containsExactlyInAnyOrder(lines);
        assertThat(result.stderr()).isEmpty();
    }

    /** Standard error is one message of the launcher's, in which each part stands once. */
    static void assertOneMessage(JobResult result, int status, String... parts) {
        result.assertStatus(status);
        assertThat(result.stderr()).startsWith("jmpirun: ").containsOnlyOnce("jmpirun: ");
        assertThat(List.of(parts))
                .allSatisfy(part -> assertThat(result.stderr()).containsOnlyOnce(part));
    }

    /** Reads what the ranks of {@link Misbehave} print first. */
    static List<Long> rankPids(RunningJob job, int ranks) {
        Map<String, Long> pids = new TreeMap<>();
        while (pids.size() < ranks) {
            String[] rankAndPid = job.readLine().split(" ", 2);
            pids.put(rankAndPid[0], Long.valueOf(rankAndPid[1]));
        }
        return List.copyOf(pids.values());
    }

    static void signal(String name, long target) {
        Job.command(Path.of("bash"), "-c", "kill -" + name + " -- " + target)
                .run()
                .assertSuccess();
    }

    /** A process has no executable once it is exiting, even if nothing reaps it. */
    static boolean isRunning(long pid) {
        return Files.exists(Path.of("/proc/" + pid + "/exe"));
    }

    /** Plain {@code java} with jmpi's jars, for other launchers to start. */
    static String[] javaCommand(String... launcherThenProgram) {
        return Stream.of(launcherThenProgram)
                .flatMap(word -> word.equals("java")
                        ? Stream.of(
                                JAVA.toString(),
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                System.getProperty("java.class.path"))
                        : Stream.of(word))
                .toArray(String[]::new);
    }

    static void assertImbPassed(JobResult result) {
        assertThat(result.assertSuccess().lines()).contains("# All results were checked and right");
    }
}
