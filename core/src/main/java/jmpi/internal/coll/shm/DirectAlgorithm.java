package jmpi.internal.coll.shm;

import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.CollectiveCall;

/** Works by reading other ranks' memory, so all must share a host. */
public interface DirectAlgorithm extends Algorithm {
    @Override
    default boolean cutsOperands() {
        return true;
    }

    void run(CollectiveCall call, CollectiveSegment segment);
}
