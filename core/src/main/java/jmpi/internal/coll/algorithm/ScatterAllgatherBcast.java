package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * The root deals out one part to each rank, and the parts go round a ring. Cost: 2 (p a + n b); best for long messages.
 */
public final class ScatterAllgatherBcast implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        call.recv.split(call.size);
        if (call.rank == call.root) {
            for (int distance = 1; distance < call.size; distance++) {
                steps.send(call.above(distance), call.recv, call.above(distance));
            }
        } else {
            steps.receive(call.root, call.recv, call.rank);
            steps.await();
        }
        RingAllgather.circulate(call, steps);
    }
}
