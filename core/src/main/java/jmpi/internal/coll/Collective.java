package jmpi.internal.coll;

import java.util.Locale;

/** The collective patterns. Calls that differ only in their blocks' lengths share one where their algorithms can. */
public enum Collective {
    BARRIER,
    BCAST,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    ALLTOALLV,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Tells whether the collective combines data with a reduction operation. */
    public boolean reduces() {
        return this == REDUCE || this == ALLREDUCE || this == REDUCE_SCATTER || this == SCAN || this == EXSCAN;
    }

    public String label() {
        return label;
    }

    /** The ordinal as a field, which saves a method call while the JVM still interprets the code. */
    public final int number = ordinal();
}
