package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** Each rank signals the ranks 1, 2, 4, ... above it. Cost: a log p. */
public final class DisseminationBarrier implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        for (int distance = 1; distance < call.size; distance *= 2) {
            steps.send(call.above(distance), ContiguousMemory.ADDRESSES, 0, 0);
            steps.receive(call.below(distance), ContiguousMemory.ADDRESSES, 0, 0);
            steps.await();
        }
    }
}
