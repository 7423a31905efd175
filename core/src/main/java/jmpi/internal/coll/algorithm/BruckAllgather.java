package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * Each rank doubles the run of blocks that it has, starting with its own. Cost: a log p + 2 p n b; best for short
 * blocks.
 */
public final class BruckAllgather implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        Memory run = steps.scratch(runBytes(call, 0, call.size));
        steps.copy(call.send.memory(), call.send.start(), run, 0, call.send.bytes(0));
        for (int have = 1; have < call.size; have *= 2) {
            int more = Math.min(have, call.size - have);
            steps.send(call.below(have), run, 0, runBytes(call, 0, more));
            steps.receive(call.above(have), run, runBytes(call, 0, have), runBytes(call, have, have + more));
            steps.await();
        }
        long offset = 0;
        for (int distance = 0; distance < call.size; distance++) {
            int member = call.above(distance);
            steps.copy(run, offset, call.recv.memory(), call.recv.offset(member), call.recv.bytes(member));
            offset += call.recv.bytes(member);
        }
    }

    private static long runBytes(CollectiveCall call, int fromDistance, int toDistance) {
        long bytes = 0;
        for (int distance = fromDistance; distance < toDistance; distance++) {
            bytes += call.recv.bytes(call.above(distance));
        }
        return bytes;
    }
}
