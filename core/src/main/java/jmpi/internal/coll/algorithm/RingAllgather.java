package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** Each block goes once round a ring. Cost: p (a + n b); best for long blocks. */
public final class RingAllgather implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        steps.copyOwn(0, call.rank);
        circulate(call, steps);
    }

    /** Starts from each rank having its own block of the result. A root, if the call has one, has them all. */
    static void circulate(CollectiveCall call, Schedule steps) {
        for (int hop = 1; hop < call.size; hop++) {
            if (call.above(1) != call.root) {
                steps.send(call.above(1), call.recv, call.below(hop - 1));
            }
            if (call.rank != call.root) {
                steps.receive(call.below(1), call.recv, call.below(hop));
            }
            steps.await();
        }
    }
}
