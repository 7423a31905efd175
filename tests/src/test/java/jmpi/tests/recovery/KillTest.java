package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Real processes get SIGKILL at seeded moments of mixed traffic. {@code -Dkill.runs=100} makes it a long test. */
class KillTest {
    private static final int RUNS = Integer.getInteger("kill.runs", 2);
    private static final int FIRST_SEED = Integer.getInteger("kill.seed", 2);
    private static final String PROGRAM = "core/src/test/java/jmpi/faults/MixedTraffic.java";
    private static final int RANKS = 6;

    static Stream<Arguments> runs() {
        return Stream.of(Network.values())
                .flatMap(network ->
                        IntStream.range(FIRST_SEED, FIRST_SEED + RUNS).mapToObj(seed -> Arguments.of(network, seed)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void survivorsHaveRightDataAndAgree(Network network, int seed) {
        int deaths = 1 + seed % 3;
        JobResult result = network.apply(Job.jmpirun(
                        "--keep-going", "--timeout", "90", "-np", "" + RANKS, PROGRAM, "" + seed, "" + deaths))
                .run()
                .assertSuccess();

        assertAgreed(result.lines(), RANKS - deaths);
        assertThat(result.stderr().lines().filter(line -> line.startsWith("jmpirun")))
                .hasSize(deaths)
                .allMatch(line -> line.matches("jmpirun: rank \\d was killed by SIGKILL .*; the job goes on"));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void theRecoveryLoopGivesTheExactResult(Network network, int seed) {
        String program = "core/src/test/java/jmpi/faults/RecoveringStencil.java";
        JobResult result = network.apply(
                        Job.jmpirun("--keep-going", "--timeout", "90", "-np", "" + RANKS, program, "" + seed))
                .run()
                .assertSuccess();
        assertThat(result.lines())
                .filteredOn(line -> !line.contains("UCX"))
                .hasSize(RANKS - 1 - seed % 3)
                .containsOnly("exact");
    }

    /** Seed 3 kills rank 0, through which the ranks have met. */
    @ParameterizedTest
    @EnumSource
    void soDoThoseOfAJobWithoutALauncher(Network network, @TempDir Path classes) throws IOException {
        Job.tool("jmpijavac", "-d", classes.toString(), PROGRAM).run().assertSuccess();
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<RunningJob> ranks = IntStream.range(0, RANKS)
                .mapToObj(rank -> network.apply(Job.command(
                                Path.of(System.getProperty("java.home"), "bin/java"),
                                "--enable-native-access=ALL-UNNAMED",
                                "-XX:-UsePerfData",
                                "-cp",
                                classes + ":" + System.getProperty("java.class.path"),
                                "jmpi.faults.MixedTraffic",
                                "3",
                                "2"))
                        .env("JMPI_RENDEZVOUS", "127.0.0.1:" + port)
                        .env("JMPI_RANK", "" + rank)
                        .env("JMPI_SIZE", "" + RANKS)
                        .env("JMPI_TOKEN", "secret")
                        .start())
                .toList();
        try {
            assertAgreed(
                    ranks.stream()
                            .map(RunningJob::await)
                            .filter(result -> result.status() != 137)
                            .flatMap(result -> result.assertSuccess().lines().stream())
                            .toList(),
                    RANKS - 2);
        } finally {
            ranks.forEach(RunningJob::close);
        }
    }

    private static void assertAgreed(List<String> output, int survivors) {
        List<String> logs =
                output.stream().filter(line -> line.contains("survivors")).toList();
        assertThat(logs).hasSize(survivors).containsOnly(logs.getFirst());
    }
}
