package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** The ranks that have the data double in each step. Cost: (a + n b) log p; best for short messages. */
public final class BinomialBcast implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        if (call.rank != call.root) {
            steps.receive(call.treeParent(), call.recv, 0);
            steps.await();
        }
        for (int distance = Integer.highestOneBit(call.subtreeSize() - 1); distance > 0; distance /= 2) {
            steps.send(call.above(distance), call.recv, 0);
        }
    }
}
