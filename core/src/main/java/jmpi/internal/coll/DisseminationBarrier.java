package jmpi.internal.coll;

import jmpi.internal.memory.FlatMemory;

/** Each rank signals the ranks 1, 2, 4, ... above it. Cost: a log p. */
final class DisseminationBarrier implements Algorithm.Scheduled {
    @Override
    public void plan(Call call, Schedule steps) {
        for (int distance = 1; distance < call.size; distance *= 2) {
            steps.send(call.above(distance), FlatMemory.ADDRESSES, 0, 0);
            steps.receive(call.below(distance), FlatMemory.ADDRESSES, 0, 0);
            steps.await();
        }
    }
}
