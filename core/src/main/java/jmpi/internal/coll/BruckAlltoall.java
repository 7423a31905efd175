package jmpi.internal.coll;

import jmpi.internal.memory.Memory;

/**
 * A block that must go d ranks up takes one hop for each bit of d, together with all others that have that bit. Cost:
 * (a + p n b / 2) log p; best for very short blocks on many ranks.
 */
final class BruckAlltoall implements Algorithm.Scheduled {
    @Override
    public void plan(Call call, Schedule steps) {
        long block = call.bytes;
        long outgoing = call.size * block;
        long incoming = outgoing + call.size / 2 * block;
        Memory work = steps.scratch(2 * outgoing);
        for (int distance = 0; distance < call.size; distance++) {
            steps.copy(call.send.memory(), call.send.offset(call.above(distance)), work, distance * block, block);
        }
        for (int bit = 1; bit < call.size; bit *= 2) {
            long packed = 0;
            for (int first = bit; first < call.size; first += 2 * bit) {
                long bytes = Math.min(bit, call.size - first) * block;
                steps.copy(work, first * block, work, outgoing + packed, bytes);
                packed += bytes;
            }
            steps.send(call.above(bit), work, outgoing, packed);
            steps.receive(call.below(bit), work, incoming, packed);
            steps.await();
            for (int first = bit; first < call.size; first += 2 * bit) {
                steps.copy(
                        work,
                        incoming + (first - bit) / 2 * block,
                        work,
                        first * block,
                        Math.min(bit, call.size - first) * block);
            }
        }
        for (int distance = 0; distance < call.size; distance++) {
            steps.copy(work, distance * block, call.recv.memory(), call.recv.offset(call.below(distance)), block);
        }
    }
}
