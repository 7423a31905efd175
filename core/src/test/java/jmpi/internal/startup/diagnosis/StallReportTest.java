package jmpi.internal.startup.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmpi.internal.engine.progress.BlockedWait;
import org.junit.jupiter.api.Test;

class StallReportTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void aCycleIsNamedOnlyIfItsRanksWereBlockedAtTheSameTime() {
        assertThat(report(5 * SECOND, 2 * SECOND)).contains("wait cycle: ranks 0 -> 1 -> 0");
        assertThat(report(5 * SECOND, SECOND))
                .as("rank 1 began to wait as it was asked")
                .doesNotContain("cycle");
        assertThat(report(0, 5 * SECOND)).doesNotContain("cycle").contains("ranks 0-1: in recv");
    }

    /** Both ranks answer a second after they were asked. */
    private static String report(long... blockedNs) {
        Map<Integer, StallReport.Reply> replies = new HashMap<>();
        for (int rank = 0; rank < 2; rank++) {
            RankState state = new RankState(
                    "recv", "", new BlockedWait(1 - rank, "from", "tag 0", "world", List.of(), blockedNs[rank]));
            replies.put(rank, new StallReport.Reply(RankState.parse(state.toLine()), 10 * SECOND, 11 * SECOND));
        }
        return new StallReport(2, null, replies, _ -> "").text();
    }
}
