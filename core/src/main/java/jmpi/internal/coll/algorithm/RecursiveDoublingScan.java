package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * Each rank doubles the run of ranks, ending with itself, that its partial result covers. Cost: (a + n b + n c) log p.
 */
public final class RecursiveDoublingScan implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        long bytes = call.bytes;
        Memory result = call.recv.memory();
        long offset = call.recv.start();
        Memory work = steps.scratch(2 * bytes);
        long incoming = bytes;
        steps.copy(call.send.memory(), call.send.start(), work, 0, bytes);
        for (int distance = 1; distance < call.size; distance *= 2) {
            if (call.rank + distance < call.size) {
                steps.send(call.rank + distance, work, 0, bytes);
            }
            if (distance > call.rank) {
                continue;
            }
            steps.receive(call.rank - distance, work, incoming, bytes);
            steps.await();
            steps.reduce(work, incoming, work, 0, work, 0, bytes);
            if (call.collective == Collective.EXSCAN && distance == 1) {
                steps.copy(work, incoming, result, offset, bytes);
            } else if (call.collective == Collective.EXSCAN) {
                steps.reduce(work, incoming, result, offset, result, offset, bytes);
            }
        }
        if (call.collective == Collective.SCAN) {
            steps.copy(work, 0, result, offset, bytes);
        }
    }
}
