package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * A block that must go d ranks up takes one hop for each bit of d, together with all others that have that bit. Cost:
 * (a + p n b / 2) log p; best for very short blocks on many ranks.
 */
public final class BruckAlltoall implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        long block = call.bytes;
        long outgoing = call.size * block;
        long incoming = outgoing + call.size / 2 * block;
        Memory work = steps.scratch(2 * outgoing);
        int upward = call.size - call.rank;
        steps.copy(call.send.memory(), call.send.offset(call.rank), work, 0, upward * block);
        steps.copy(call.send.memory(), call.send.start(), work, upward * block, call.rank * block);
        for (int bit = 1; bit < call.size; bit *= 2) {
            // The blocks whose distance has this bit set form runs of that many blocks; the last run may be shorter.
            long run = bit * block;
            int runs = call.size / bit / 2;
            long rest = Math.max(0, call.size - (2L * runs + 1) * bit) * block;
            long restAt = outgoing - rest;
            steps.copyRuns(work, run, 2 * run, work, outgoing, run, run, runs);
            steps.copy(work, restAt, work, outgoing + runs * run, rest);
            steps.send(call.above(bit), work, outgoing, runs * run + rest);
            steps.receive(call.below(bit), work, incoming, runs * run + rest);
            steps.await();
            steps.copyRuns(work, incoming, run, work, run, 2 * run, run, runs);
            steps.copy(work, incoming + runs * run, work, restAt, rest);
        }
        Memory result = call.recv.memory();
        int downward = call.rank + 1;
        steps.copyRuns(work, 0, block, result, call.recv.offset(call.rank), -block, block, downward);
        steps.copyRuns(
                work, downward * block, block, result, call.recv.offset(call.size - 1), -block, block, upward - 1);
    }
}
