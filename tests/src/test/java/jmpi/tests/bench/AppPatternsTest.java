package jmpi.tests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Mpich;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jmpi-bench app} runs, and its patterns get the right data. No test looks at a time. */
class AppPatternsTest {
    @ParameterizedTest
    @CsvSource({"array, 2, stencil, pivot", "shared, 2, persistent, transpose", "Direct, 3, relay, gradient"})
    void printsARowForEachPattern(String buffer, String ranks, String first, String second) {
        JobResult result = Job.tool(
                        "jmpi-bench",
                        "app",
                        "--runs",
                        "1",
                        "--buffer",
                        buffer,
                        "-np",
                        ranks,
                        "--only",
                        first + "," + second)
                .run();
        assertThat(result.assertSuccess().lines().stream().skip(2))
                .satisfiesExactly(
                        row -> assertThat(row).matches(first + "( +[0-9.]+){8}"),
                        row -> assertThat(row).matches(second + "( +[0-9.]+){8}"));
    }

    @Test
    void theTwinInCRunsEveryPatternAndGivesRatios(@TempDir Path folder) {
        String program = folder.resolve("app-patterns").toString();
        Mpich.compile("bench/src/main/c/app-patterns.c", program);
        String peer = Mpich.mpiexec() + " -n 2 " + program;
        for (String pattern : List.of("persistent", "relay", "transpose", "gradient", "pivot")) {
            assertThat(Job.command(Mpich.mpiexec(), "-n", "2", program, pattern)
                            .run()
                            .assertSuccess()
                            .lines())
                    .singleElement()
                    .asString()
                    .matches("result:( [0-9.e+-]+){8}");
        }
        JobResult result = Job.tool("jmpi-bench", "app", "--runs", "1", "--only", "stencil", "--peer", peer)
                .run();
        assertThat(result.assertSuccess().lines().stream().skip(2).map(row -> row.replaceAll("( +[0-9.]+){8}$", "")))
                .containsExactly("stencil", "  peer", "  ratio", "mean ratio");
    }

    @Test
    void refusesAnUnknownPattern() {
        JobResult result = Job.tool("jmpi-bench", "app", "--only", "stencl").run();
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.stderr()).contains("stencl", "stencil");
    }
}
