package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** Every rank sends straight to the root. Cost: p (a + n b). */
public final class LinearGather implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        if (call.rank != call.root) {
            steps.send(call.root, call.send, 0);
            return;
        }
        for (int distance = 1; distance < call.size; distance++) {
            steps.receive(call.above(distance), call.recv, call.above(distance));
        }
        steps.copyOwn(0, call.rank);
    }
}
