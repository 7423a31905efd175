package jmpi.internal.coll.select;

import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.hierarchy.HostHierarchy;
import org.jspecify.annotations.Nullable;

/** Chooses a call's algorithm, from values that are the same on all ranks. */
public interface Selector {
    /** If bound while a rank starts, replaces the selection table, so {@code jmpi-bench tune} can switch algorithms. */
    ScopedValue<Selector> SUBSTITUTE = ScopedValue.newInstance();

    Algorithm select(CollectiveCall call, boolean hasSegment, @Nullable HostHierarchy hosts);

    /** Returns a length up to which so many ranks with a segment always use the algorithm "direct", or -1. */
    default long mostDirectBytes(Collective collective, int ranks) {
        return -1;
    }

    /** Tells whether an allreduce of one primitive goes by recursive doubling among ranks that share no host. */
    default boolean doublesScalars(int ranks) {
        return false;
    }
}
