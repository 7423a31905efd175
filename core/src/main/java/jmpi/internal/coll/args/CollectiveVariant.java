package jmpi.internal.coll.args;

import jmpi.internal.coll.Collective;

/** The collective calls, as far as their arguments differ. */
public enum CollectiveVariant {
    BARRIER(Collective.BARRIER),
    BCAST(Collective.BCAST),
    GATHER(Collective.GATHER),
    GATHERV(Collective.GATHER),
    SCATTER(Collective.SCATTER),
    SCATTERV(Collective.SCATTER),
    REDUCE(Collective.REDUCE),
    ALLGATHER(Collective.ALLGATHER),
    ALLGATHER_IN_PLACE(Collective.ALLGATHER),
    ALLTOALL(Collective.ALLTOALL),
    ALLTOALLV(Collective.ALLTOALLV),
    ALLREDUCE(Collective.ALLREDUCE),
    REDUCE_SCATTER(Collective.REDUCE_SCATTER),
    SCAN(Collective.SCAN),
    EXSCAN(Collective.EXSCAN),
    NEIGHBOR_ALLGATHER(Collective.ALLGATHER),
    NEIGHBOR_ALLTOALL(Collective.ALLTOALLV);

    final Collective collective;
    final boolean hasRoot;

    CollectiveVariant(Collective collective) {
        this.collective = collective;
        this.hasRoot = switch (collective) {
            case BCAST, GATHER, SCATTER, REDUCE -> true;
            default -> false;
        };
    }
}
