package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * Neighbouring runs of ranks merge in each step. The tree ends at rank 0, which keeps rank order, and a root elsewhere
 * takes one more message. Cost: (a + n b + n c) log p.
 */
public final class BinomialReduce implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        long bytes = call.bytes;
        int reach = Math.min(call.size - call.rank, call.rank == 0 ? call.size : Integer.lowestOneBit(call.rank));
        Memory partial = call.send.memory();
        long offset = call.send.start();
        Memory work = steps.scratch(reach > 1 ? 2 * bytes : 0);
        for (int distance = 1; distance < reach; distance *= 2) {
            steps.receive(call.rank + distance, work, bytes, bytes);
            steps.await();
            steps.reduce(partial, offset, work, bytes, work, 0, bytes);
            partial = work;
            offset = 0;
        }
        if (call.rank == 0 && call.root == 0) {
            steps.copy(partial, offset, call.recv.memory(), call.recv.start(), bytes);
            return;
        }
        steps.send(call.rank == 0 ? call.root : call.rank - Integer.lowestOneBit(call.rank), partial, offset, bytes);
        if (call.rank == call.root) {
            steps.await();
            steps.receive(0, call.recv, 0);
        }
    }
}
