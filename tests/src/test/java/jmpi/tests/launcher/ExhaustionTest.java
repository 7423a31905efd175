package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jmpi.internal.startup.setup.TransportSetup;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Running out of something gives the right result or a failure that names it. */
class ExhaustionTest {
    /** The JVM rounds each of 8 heaps up to whole regions. */
    private static final long ROUNDING_OF_HEAPS = 8 * (8L << 20);

    @Test
    void aThreadThatDiesOnAFullHeapFailsTheJob() {
        assertThat(exhaust("32m", "thread").assertStatus(1).stderr()).contains("rank 1", "OutOfMemoryError");
    }

    @Test
    void messagesThatMeetAFullHeapAllArriveOrTheJobFails() {
        assertThat(exhaust("32m", "iprobe"))
                .satisfiesAnyOf(
                        result -> assertThat(result.assertSuccess().lines()).containsExactly("all arrived"),
                        result -> assertThat(result.assertStatus(1).stderr())
                                .contains("rank 1 ends the job", "OutOfMemoryError"));
    }

    @Test
    void aFloodOfBufferedSendsStopsAtItsSender() {
        assertThat(exhaust("64m", "flood").assertSuccess().lines()).containsExactly("NO_MEMORY");
    }

    @Test
    void unreceivedBufferedSendsAreNamed() {
        assertThat(exhaust("64m", "unreceived").assertStatus(1).stderr())
                .containsPattern("rank [01] has closed without receiving the message with tag 77");
    }

    @Test
    void anObjectNeedsOneMoreCopy() {
        assertThat(exhaust("800m", "object", "300").assertSuccess().lines()).containsExactly("300", "300");
    }

    @Test
    void anObjectThatCannotBeEncodedIsRefusedOnAllRanks() {
        assertThat(exhaust("128m", "object", "80").assertSuccess().lines()).containsExactly("refused", "refused");
    }

    @ParameterizedTest
    @CsvSource({"-v, 8000000", "-f, 1000", "-n, 24"})
    void aLowLimitIsMetOrNamed(String option, String value) {
        JobResult result = report("size")
                .under("bash", "-c", "ulimit " + option + " " + value + " && exec \"$@\"", "bash")
                .run();
        if (result.status() == 0) {
            assertThat(result.lines()).containsExactlyInAnyOrder("0 2", "1 2");
        } else {
            assertThat(result.stderr()).contains("ulimit " + option, "raise");
        }
    }

    @Test
    void theRanksHeapsShareTheHost() {
        long memory = TransportSetup.memoryBytes();
        List<String> heaps =
                Job.of(8, Report.class, "heap").run().assertSuccess().lines();
        assertThat(heaps).hasSize(8);
        assertThat(heaps.stream()
                        .mapToLong(line -> Long.parseLong(line.substring(2)))
                        .sum())
                .isBetween(memory / 3, memory / 8 * 3 + ROUNDING_OF_HEAPS);
    }

    private static JobResult exhaust(String heap, String... arguments) {
        return Job.of(2, Exhaust.class, arguments).options("-Xmx" + heap).run();
    }
}
