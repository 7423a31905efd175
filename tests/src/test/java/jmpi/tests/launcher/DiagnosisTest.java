package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertOneMessage;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Request;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stall reports, checked collectives and flight recordings. */
class DiagnosisTest {
    @Test
    void twoRanksThatWaitForEachOtherAreNamed() throws IOException {
        String site = "on world, at jmpi.tests.launcher.Stall.main(Stall.java:" + lineOf("case \"cycle\"") + ")";
        try (RunningJob job = waiting(2, "cycle", "--stall-timeout", "1")) {
            job.awaitError("wait cycle: ranks 0 -> 1 -> 0\n");
            assertThat(job.handle().isAlive()).isTrue();
            job.handle().destroy();
            assertThat(job.await().stderr())
                    .containsOnlyOnce("has been blocked for 1 s")
                    .contains(
                            "rank 0: in recv, for a message from rank 1 with tag 7 " + site,
                            "rank 1: in recv, for a message from rank 0 with tag 8 " + site);
        }
    }

    @Test
    void aThreadThatWaitsSpeaksForItsRank() {
        try (RunningJob job = waiting(2, "threads", "--stall-timeout", "1")) {
            job.awaitError(
                    "ranks 0-1: in probe, for a message from ranks 1, 0 respectively with tag 4 on solver, at jmpi.tests.launcher.Stall.waitInAThread(Stall.java:");
            job.awaitError("wait cycle: ranks 0 -> 1 -> 0\n");
        }
    }

    @Test
    void likeRanksAreGroupedAndNearMissesShown() {
        try (RunningJob job = waiting(4, "wrong-tag", "--stall-timeout", "2")) {
            job.awaitError("rank 0 has an unmatched message from rank 1 with tag 6 on world");
            job.awaitError("ranks 1-3: in barrier on world");
        }
    }

    @Test
    void aSignalAsksForAReportAndTheJobGoesOn() {
        try (RunningJob job = waiting(2, "slow")) {
            Programs.signal("USR1", job.pid());
            job.awaitError("rank 0: not in an MPI call, at jmpi.tests.launcher.Stall.");
            job.send("\n");
            assertOneMessage(job.await(), 0, "what the ranks are doing");
        }
    }

    @Test
    void aHealthyJobHasNoWaitCycle() {
        try (RunningJob job = waiting(5, "alive")) {
            Programs.signal("USR1", job.pid());
            job.awaitError("what the ranks are doing");
            job.handle().destroy();
            assertThat(job.await().stderr()).contains("passRoundTheRing").doesNotContain("wait cycle");
        }
    }

    @Test
    void aTimeoutSaysWhatEachRankWasDoing() {
        JobResult result =
                Job.jmpirun("-np", "2", "--timeout", "1", "sleep", "600").run();
        assertOneMessage(result, 124, "ranks 0-1: before Mpi.init()");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "root | bcast of INT[4] with root 0 | bcast of INT[4] with root 1",
                "count | allreduce of INT[1] by SUM | allreduce of INT[2] by SUM",
                "type | allreduce of INT[4] by SUM | allreduce of FLOAT[4] by SUM",
                "op | allreduce of INT[4] by SUM | allreduce of INT[4] by MAX",
                "call | barrier | bcast of INT[4] with root 0"
            })
    void checkingFindsCallsThatDiffer(String how, String first, String second) {
        assertOneMessage(
                Job.of(2, Stall.class, how).options("--check").run(),
                1,
                "rank 0 called " + first + " but rank 1 called " + second);
    }

    @Test
    void checkingAcceptsEveryCollectiveThatMatches() {
        Programs.assertImbPassed(Job.jmpirun("-np 3 --check jmpi-imb -check -npmin 3 -iter 2 -msglog 2:4".split(" "))
                .run());
    }

    @Test
    void theFlightRecorderTracesCalls(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("calls.jfr");
        Job.jmpirun(
                        "-np",
                        "1",
                        "-XX:StartFlightRecording:filename=" + file + ",+jmpi.Call#threshold=0ms",
                        "examples/Pi.java")
                .run()
                .assertSuccess();
        assertThat(RecordingFile.readAllEvents(file))
                .filteredOn(event -> event.getEventType().getName().equals("jmpi.Call"))
                .anySatisfy(event -> {
                    assertThat(event.getString("call")).endsWith("reduce");
                    assertThat(event.getString("communicator")).isEqualTo("world");
                    assertThat(event.getLong("bytes")).isEqualTo(Double.BYTES);
                });
    }

    private static RunningJob waiting(int ranks, String how, String... options) {
        RunningJob job = Job.of(ranks, Stall.class, how).options(options).start();
        for (int rank = 0; rank < ranks; rank++) {
            job.readLine();
        }
        return job;
    }

    private static int lineOf(String code) throws IOException {
        String source = Files.readString(Job.CHECKOUT.resolve("tests/src/test/java/jmpi/tests/launcher/Stall.java"));
        return (int) source.substring(0, source.indexOf(code)).lines().count();
    }

    @Test
    void aRecordedWaitHasTheRankAndItsRequestsDetails(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("calls.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jmpi.Call").withThreshold(Duration.ZERO);
            recording.start();
            Mpi.run(5, mpi -> {
                try (Comm reversed = mpi.world().split(0, -mpi.world().rank())) {
                    reversed.setName("reversed");
                    if (reversed.rank() == 0) {
                        reversed.issend(Buf.of(new int[3]), 1, 9).waitFor();
                    } else if (reversed.rank() == 1) {
                        Request.waitAny(reversed.irecv(Buf.of(new int[8]), Comm.ANY_SOURCE, Comm.ANY_TAG));
                    }
                }
            });
            recording.dump(file);
        }
        assertThat(RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.getString("call").startsWith("wait"))
                        .map(event -> Stream.of("rank", "call", "communicator", "peer", "tag", "bytes")
                                .map(event::<Object>getValue)
                                .toList()
                                .toString()))
                .contains("[4, wait, reversed, 1, 9, 12]", "[3, waitAny, reversed, 0, 9, 12]");
    }
}
