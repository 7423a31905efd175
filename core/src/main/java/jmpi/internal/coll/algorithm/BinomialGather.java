package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** Runs of blocks merge on their way to the root. Cost: a log p + 2 p n b; best for short blocks on many ranks. */
public final class BinomialGather implements ScheduledAlgorithm {
    @Override
    public boolean fits(CollectiveCall call) {
        return call.bytes > 0;
    }

    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        long block = call.bytes;
        int fromRoot = call.below(call.root);
        int held = call.subtreeSize();
        if (held == 1 && fromRoot != 0) {
            steps.send(call.treeParent(), call.send, 0);
            return;
        }
        Memory run = steps.scratch(held * block);
        for (int distance = 1; distance < held; distance *= 2) {
            steps.receive(call.above(distance), run, distance * block, Math.min(distance, held - distance) * block);
        }
        if (fromRoot != 0) {
            steps.copy(call.send.memory(), call.send.start(), run, 0, block);
            steps.await();
            steps.send(call.treeParent(), run, 0, held * block);
            return;
        }
        steps.copyOwn(0, call.rank);
        steps.await();
        long above = call.size - 1L - call.rank;
        steps.copy(run, block, call.recv.memory(), call.recv.offset(call.rank + 1), above * block);
        steps.copy(run, (above + 1) * block, call.recv.memory(), call.recv.start(), call.rank * block);
    }
}
