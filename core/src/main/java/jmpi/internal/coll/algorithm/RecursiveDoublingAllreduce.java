package jmpi.internal.coll.algorithm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * Ranks swap partial results with partners 1, 2, 4, ... away. If p is no power of two, the lowest ranks first merge in
 * pairs. Cost: (a + n b + n c) log p; best for short messages.
 */
public final class RecursiveDoublingAllreduce implements ScheduledAlgorithm {
    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        int participants = Integer.highestOneBit(call.size);
        int pairs = call.size - participants;
        boolean paired = call.rank < 2 * pairs;
        if (paired && call.rank % 2 == 0) {
            steps.send(call.rank + 1, call.send, 0);
            steps.await();
            steps.receive(call.rank + 1, call.recv, 0);
            return;
        }
        Memory incoming = steps.scratch(call.bytes);
        steps.copyOwn(0, 0);
        if (paired) {
            merge(call, steps, call.rank - 1, incoming);
        }
        int participant = paired ? call.rank / 2 : call.rank - pairs;
        for (int bit = 1; bit < participants; bit *= 2) {
            int other = participant ^ bit;
            int partner = other < pairs ? 2 * other + 1 : other + pairs;
            steps.send(partner, call.recv, 0);
            merge(call, steps, partner, incoming);
        }
        if (paired) {
            steps.send(call.rank - 1, call.recv, 0);
        }
    }

    private static void merge(CollectiveCall call, Schedule steps, int partner, Memory incoming) {
        Memory result = call.recv.memory();
        long offset = call.recv.start();
        steps.receive(partner, incoming, 0, call.bytes);
        steps.await();
        if (partner < call.rank) {
            steps.reduce(incoming, 0, result, offset, result, offset, call.bytes);
        } else {
            steps.reduce(result, offset, incoming, 0, result, offset, call.bytes);
        }
    }
}
