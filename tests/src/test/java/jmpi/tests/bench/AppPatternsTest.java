package jmpi.tests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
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
    void refusesAnUnknownPattern() {
        JobResult result = Job.tool("jmpi-bench", "app", "--only", "stencl").run();
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.stderr()).contains("stencl", "stencil");
    }
}
