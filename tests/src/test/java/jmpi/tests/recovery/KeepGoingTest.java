package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code --keep-going} changes, and what it leaves as it was. */
class KeepGoingTest {
    @ParameterizedTest
    @EnumSource
    void theScenariosHold(Network network) {
        JobResult result = network.apply(Job.of(Scenarios.RANKS, Scenarios.class)
                        .options("--keep-going", "--timeout", "100", "-XX:TieredStopAtLevel=1"))
                .run();
        int survivors = Scenarios.RANKS - Scenarios.DEATHS;
        assertThat(result.assertSuccess().lines())
                .filteredOn(line -> !line.contains("UCX"))
                .hasSize(survivors)
                .containsOnly("survivors " + survivors);
    }

    @ParameterizedTest
    @CsvSource({
        "halt,close,0,PROCESS_FAILED [1],rank 1 exited with status 5 without calling",
        "halt,fail,3,PROCESS_FAILED [1],exited with status 3",
        "halt,halt,5,PROCESS_FAILED [1],no rank survived",
        "close,close,0,UNREACHABLE [1],''",
        "abort,close,6,,as asked",
        "early,close,7,,rank 1 exited with status 7"
    })
    void theStatusIsThatOfTheSurvivors(String victim, String others, int status, String heard, String message) {
        JobResult result = Network.BOTH
                .apply(Job.of(3, Endings.class, victim, others).options("--keep-going"))
                .run()
                .assertStatus(status);
        assertThat(result.stderr()).contains(message);
        if (heard != null) {
            assertThat(result.lines()).containsExactly(heard, heard);
        }
    }

    @Test
    void withoutTheFlagADeathEndsTheJob() {
        assertThat(Job.of(3, Endings.class, "halt", "close")
                        .run()
                        .assertStatus(5)
                        .stderr())
                .doesNotContain("goes on");
    }
}
