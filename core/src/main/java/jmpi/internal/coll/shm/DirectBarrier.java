package jmpi.internal.coll.shm;

import jmpi.internal.coll.CollectiveCall;

/** Every rank posts nothing and waits for all posts. Cost: a, and p cache lines read; best for a few dozen ranks. */
public final class DirectBarrier implements DirectAlgorithm {
    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        segment.stage();
        segment.postStaged();
        segment.awaitAll();
        segment.finish();
    }
}
