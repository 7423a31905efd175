package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** The root sends straight to every rank. Cost: p (a + n b). */
public final class LinearScatter implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        if (call.rank != call.root) {
            steps.receive(call.root, call.recv, 0);
            return;
        }
        for (int distance = 1; distance < call.size; distance++) {
            steps.send(call.above(distance), call.send, call.above(distance));
        }
        steps.copyOwn(call.rank, 0);
    }
}
