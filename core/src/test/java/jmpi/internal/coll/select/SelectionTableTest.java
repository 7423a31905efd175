package jmpi.internal.coll.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import jmpi.internal.base.errors.ErrorRule;
import jmpi.internal.base.process.UsualCaller;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.hierarchy.HierarchicalAlgorithm;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SelectionTableTest {
    private final CollectiveCall call =
            new CollectiveCall(new Reducer(Arena.global(), new ErrorRule(), new UsualCaller()));

    @Property(seed = "1")
    void everyCallHasAMessageBasedAlgorithm(
            @ForAll Collective collective,
            @ForAll @IntRange(min = 1) int ranks,
            @ForAll @LongRange(min = 0) long bytes) {
        SelectionTable table = new SelectionTable(Map.of(), List.of());
        assertThat(select(table, collective, ranks, bytes, false)).isInstanceOf(ScheduledAlgorithm.class);
        assertThat(SelectionTable.algorithmsOf(collective).values())
                .hasAtLeastOneElementOfType(
                        select(table, collective, ranks, bytes, true).getClass());
    }

    @ParameterizedTest
    @EnumSource
    void aForcedAlgorithmServesEvenTheLargestCallUnlessItLacksASegment(Collective collective) {
        for (Algorithm forced : SelectionTable.algorithmsOf(collective).values()) {
            if (forced instanceof HierarchicalAlgorithm) {
                continue;
            }
            SelectionTable table = new SelectionTable(Map.of(collective, forced), List.of());
            assertThat(select(table, collective, 1, 1, true)).isSameAs(forced);
            assertThat(select(table, collective, Integer.MAX_VALUE, Long.MAX_VALUE, true))
                    .isSameAs(forced);
            assertThat(select(table, collective, Integer.MAX_VALUE, Long.MAX_VALUE, false))
                    .isInstanceOf(ScheduledAlgorithm.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "4, 1, 100, true, direct-split",
        "4, 1, 101, true, scatter-allgather",
        "4, 1, 201, true, direct",
        "4, 1, 100, false, doubling",
        "4, 4, 101, false, doubling",
        "3, 1, 101, true, direct"
    })
    void aTunedChoiceServesItsOwnCallsAlone(int ranks, int hosts, long bytes, boolean hasSegment, String expected) {
        SelectionTable table = new SelectionTable(
                Map.of(),
                List.of(
                        new TunedChoice(Collective.ALLREDUCE, 4, 1, 100, "direct-split"),
                        new TunedChoice(Collective.ALLREDUCE, 4, 1, 200, "scatter-allgather")));
        call.hostCount = hosts;
        assertThat(SelectionTable.nameOf(select(table, Collective.ALLREDUCE, ranks, bytes, hasSegment)))
                .isEqualTo(expected);
    }

    private Algorithm select(SelectionTable table, Collective collective, int ranks, long bytes, boolean hasSegment) {
        call.collective = collective;
        call.size = ranks;
        call.bytes = bytes;
        return table.select(call, hasSegment, null);
    }
}
