package jmpi.internal.coll.args;

import jmpi.internal.coll.Collective;

/** The collective calls, as far as their arguments differ. */
public enum CollectiveVariant {
    BARRIER("barrier", Collective.BARRIER),
    BCAST("bcast", Collective.BCAST),
    GATHER("gather", Collective.GATHER),
    GATHERV("gatherv", Collective.GATHER),
    SCATTER("scatter", Collective.SCATTER),
    SCATTERV("scatterv", Collective.SCATTER),
    REDUCE("reduce", Collective.REDUCE),
    ALLGATHER("allGather", Collective.ALLGATHER),
    ALLGATHER_IN_PLACE("allGather", Collective.ALLGATHER),
    ALLTOALL("allToAll", Collective.ALLTOALL),
    ALLTOALLV("allToAllv", Collective.ALLTOALLV),
    ALLREDUCE("allReduce", Collective.ALLREDUCE),
    REDUCE_SCATTER("reduceScatter", Collective.REDUCE_SCATTER),
    SCAN("scan", Collective.SCAN),
    EXSCAN("exScan", Collective.EXSCAN),
    NEIGHBOR_ALLGATHER("neighborAllGather", Collective.ALLGATHER),
    NEIGHBOR_ALLTOALL("neighborAllToAll", Collective.ALLTOALLV);

    /** What a profile calls it. */
    public final String call;

    public final Collective collective;

    /** Whether it is the collective's plain form, with one count for all ranks. */
    public final boolean isPlain;

    final boolean hasRoot;

    CollectiveVariant(String call, Collective collective) {
        this.call = call;
        this.collective = collective;
        this.isPlain = name().equals(collective.name());
        this.hasRoot = switch (collective) {
            case BCAST, GATHER, SCATTER, REDUCE -> true;
            default -> false;
        };
    }
}
