package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** Runs of blocks split on their way from the root. Cost: a log p + 2 p n b; best for short blocks on many ranks. */
public final class BinomialScatter implements ScheduledAlgorithm {
    @Override
    public boolean fits(CollectiveCall call) {
        return call.bytes > 0;
    }

    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        long block = call.bytes;
        int held = call.subtreeSize();
        if (held == 1 && call.rank != call.root) {
            steps.receive(call.treeParent(), call.recv, 0);
            return;
        }
        Memory run = steps.scratch(held * block);
        if (call.rank == call.root) {
            long above = call.size - 1L - call.rank;
            steps.copy(call.send.memory(), call.send.offset(call.rank + 1), run, block, above * block);
            steps.copy(call.send.memory(), call.send.start(), run, (above + 1) * block, call.rank * block);
            steps.copyOwn(call.rank, 0);
        } else {
            steps.receive(call.treeParent(), run, 0, held * block);
            steps.await();
            steps.copy(run, 0, call.recv.memory(), call.recv.start(), block);
        }
        for (int distance = Integer.highestOneBit(held - 1); distance > 0; distance /= 2) {
            steps.send(call.above(distance), run, distance * block, Math.min(distance, held - distance) * block);
        }
    }
}
