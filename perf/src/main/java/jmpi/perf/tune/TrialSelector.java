package jmpi.perf.tune;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.hierarchy.HostHierarchy;
import jmpi.internal.coll.select.SelectionTable;
import jmpi.internal.coll.select.Selector;
import jmpi.internal.coll.select.TunedChoice;
import org.jspecify.annotations.Nullable;

/** Stands in for the runtime's selection table, so that one job can try each algorithm in turn. */
final class TrialSelector implements Selector {
    private static final Selector USUAL = new SelectionTable(Map.of(), List.of());

    private Selector table = USUAL;
    private @Nullable Algorithm firstSelected;

    /** Lets an algorithm serve the calls that the choice describes, until the next call of either method. */
    void prefer(TunedChoice choice) {
        table = new SelectionTable(Map.of(), List.of(choice));
    }

    void preferNone() {
        table = USUAL;
    }

    /** Makes a call, and returns the name of the algorithm that served it. */
    String algorithmOf(Runnable call) {
        firstSelected = null;
        call.run();
        return SelectionTable.nameOf(requireNonNull(firstSelected));
    }

    @Override
    public Algorithm select(CollectiveCall call, boolean hasSegment, @Nullable HostHierarchy hosts) {
        Algorithm algorithm = table.select(call, hasSegment, hosts);
        if (firstSelected == null) {
            firstSelected = algorithm;
        }
        return algorithm;
    }
}
