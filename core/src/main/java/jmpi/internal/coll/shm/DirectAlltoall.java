package jmpi.internal.coll.shm;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;

/** Every rank posts all its blocks and copies its own from each post. Cost: a + p n b, twice the copying if staged. */
public final class DirectAlltoall implements DirectAlgorithm {
    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        BufferLayout recv = call.recv;
        long pieceBytes = BlockRounds.pieceBytes(call);
        for (long done = 0; done < call.bytes; done += pieceBytes) {
            long bytes = Math.min(pieceBytes, call.bytes - done);
            BlockRounds.post(call, segment, done, pieceBytes, false);
            Memory.copy(
                    call.send.memory(),
                    call.send.offset(call.rank) + done,
                    recv.memory(),
                    recv.offset(call.rank) + done,
                    bytes);
            segment.awaitAll();
            for (int distance = 1; distance < call.size; distance++) {
                int member = call.above(distance);
                long piece = BlockRounds.pieceFrom(member, call, segment, call.rank * call.bytes + done, pieceBytes);
                Memory.copy(ContiguousMemory.ADDRESSES, piece, recv.memory(), recv.offset(member) + done, bytes);
            }
            segment.finish();
        }
    }
}
