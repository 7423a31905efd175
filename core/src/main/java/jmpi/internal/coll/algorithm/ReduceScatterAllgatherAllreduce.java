package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/** Each rank reduces one part, and the parts go round a ring. Cost: 2 (p a + n b) + n c; best for long messages. */
public final class ReduceScatterAllgatherAllreduce implements ScheduledAlgorithm {
    @Override
    public boolean cutsOperands() {
        return true;
    }

    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        call.send.split(call.size);
        call.recv.split(call.size);
        PairwiseReduceScatter.reduceOwnBlock(call, steps, call.recv.offset(call.rank));
        RingAllgather.circulate(call, steps);
    }
}
