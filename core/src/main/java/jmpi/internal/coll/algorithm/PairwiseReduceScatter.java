package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** Each rank sends every other its block, one partner at a time. Cost: p (a + n b + n c). */
public final class PairwiseReduceScatter implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        reduceOwnBlock(call, steps, call.recv.start());
    }

    /**
     * Reduces this rank's block. Operands arrive from rank - 1 down to 0, then from the last rank down. To keep rank
     * order, the lower ranks accumulate in the result and the higher ones in scratch, and the two are combined last.
     */
    static void reduceOwnBlock(CollectiveCall call, Schedule steps, long resultOffset) {
        long bytes = call.send.bytes(call.rank);
        Memory result = call.recv.memory();
        Memory work = steps.scratch(2 * bytes);
        long higher = bytes;
        if (!call.inPlace) {
            steps.copy(call.send.memory(), call.send.offset(call.rank), result, resultOffset, bytes);
        }
        for (int distance = 1; distance < call.size; distance++) {
            int source = call.below(distance);
            steps.send(call.above(distance), call.send, call.above(distance));
            steps.receive(source, work, source == call.size - 1 ? higher : 0, bytes);
            steps.await();
            if (source < call.rank) {
                steps.reduce(work, 0, result, resultOffset, result, resultOffset, bytes);
            } else if (source < call.size - 1) {
                steps.reduce(work, 0, work, higher, work, higher, bytes);
            }
        }
        if (call.rank < call.size - 1) {
            steps.reduce(result, resultOffset, work, higher, result, resultOffset, bytes);
        }
    }
}
