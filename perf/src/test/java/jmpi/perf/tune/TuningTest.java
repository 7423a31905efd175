package jmpi.perf.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.TunedChoice;
import jmpi.internal.startup.settings.TuningTable;
import org.junit.jupiter.api.Test;

class TuningTest {
    @Test
    void onlyAClearAndSteadyGainWins() {
        assertThat(winner(9, 27, 9, 27)).isEqualTo("other");
        assertThat(winner(9.8, 29, 9.8, 29)).isEqualTo("usual");
        assertThat(winner(1, 31, 1, 31)).isEqualTo("usual");
    }

    @Test
    void aNewRunReplacesOnlyItsOwnChoices() {
        String kept = "jmpi-tuning 1\n# by hand\nBcast 8 2 1k binomial # slow switch\nreduce 4 1 any binomial\n";
        TuningTable tuned = new TuningTable(List.of(new TunedChoice(Collective.BCAST, 4, 1, 64, "direct")));
        assertThat(TuneCommand.merge(kept + "bcast 4 1 8 binomial # why\r\nbcast 4 1 any binomial", tuned))
                .isEqualTo(kept + "# why\n" + tuned.rows());
    }

    /** The machine is three times slower in every second round. */
    private static String winner(double... other) {
        return new AlgorithmTimings("usual", Map.of("usual", new double[] {10, 30, 10, 30}, "other", other)).winner();
    }
}
