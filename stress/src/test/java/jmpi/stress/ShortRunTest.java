package jmpi.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.runners.TestList;

/** Runs every jcstress test briefly. {@code -Dstress.millis=5000} makes each of their iterations longer. */
class ShortRunTest {
    private static final int MILLIS = Integer.getInteger("stress.millis", 300);
    private static final int ITERATIONS = 5;

    @Test
    void everyStressTestRunsAndSeesNothingForbidden() throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "two actors need two CPUs");
        Path directory = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "jcstress");
        Path log = directory.resolve("log.txt");
        Process run = new ProcessBuilder(command(directory))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            long deadlineMillis =
                    240_000 + 2L * ITERATIONS * MILLIS * TestList.tests().size();
            assertThat(run.waitFor(deadlineMillis, TimeUnit.MILLISECONDS))
                    .as("ended in time; see %s", log)
                    .isTrue();
        } finally {
            List<ProcessHandle> forks = run.descendants().toList();
            run.destroyForcibly();
            forks.forEach(ProcessHandle::destroyForcibly);
        }
        assertThat(run.exitValue()).as(Files.readString(log)).isZero();

        List<TestResult> results = results(directory);
        assertThat(results.stream().map(TestResult::getName)).isNotEmpty().hasSameElementsAs(TestList.tests());
        assertThat(results).allSatisfy(result -> {
            assertThat(result.status()).as(result.getName()).isEqualTo(Status.NORMAL);
            assertThat(result.getTotalCount()).as(result.getName()).isPositive();
            assertThat(result.grading().failureMessages).as(result.getName()).isEmpty();
        });
    }

    private static List<String> command(Path directory) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + directory,
                "-Djna.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-jvmArgs",
                "--enable-native-access=ALL-UNNAMED"));
        String options =
                "-m quick -c 2 -f 1 -fsm 1 -sc false -af NONE -pth false -hs 128 -iters %d -time %d -strideSize %d -strideCount %d"
                        .formatted(ITERATIONS, MILLIS, BlockRing.STRIDE_SIZE, BlockRing.STRIDE_COUNT);
        command.addAll(List.of(options.split(" ")));
        return command;
    }

    private static List<TestResult> results(Path directory) throws IOException, ClassNotFoundException {
        InProcessCollector collector = new InProcessCollector();
        try (Stream<Path> files = Files.list(directory)) {
            Path file = files.filter(path -> path.toString().endsWith(".bin.gz"))
                    .findAny()
                    .orElseThrow();
            DiskReadCollector reader = new DiskReadCollector(file.toString(), collector);
            reader.dump();
            reader.close();
        }
        return List.copyOf(collector.getTestResults());
    }
}
