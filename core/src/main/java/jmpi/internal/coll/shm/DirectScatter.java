package jmpi.internal.coll.shm;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;

/** The root posts all blocks, and each rank copies its own. Cost: a + n b, and p n b more if staged. */
public final class DirectScatter implements DirectAlgorithm {
    @Override
    public boolean fits(CollectiveCall call) {
        return call.bytes > 0;
    }

    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        BufferLayout recv = call.recv;
        long pieceBytes = BlockRounds.pieceBytes(call);
        for (long done = 0; done < call.bytes; done += pieceBytes) {
            long bytes = Math.min(pieceBytes, call.bytes - done);
            if (call.rank != call.root) {
                segment.posts[call.root] = segment.await(call.root);
                long piece = BlockRounds.pieceFrom(call.root, call, segment, call.rank * call.bytes + done, pieceBytes);
                Memory.copy(ContiguousMemory.ADDRESSES, piece, recv.memory(), recv.start() + done, bytes);
            } else {
                BlockRounds.post(call, segment, done, pieceBytes, false);
                if (!call.inPlace) {
                    Memory.copy(
                            call.send.memory(),
                            call.send.offset(call.rank) + done,
                            recv.memory(),
                            recv.start() + done,
                            bytes);
                }
            }
            segment.finish();
        }
    }
}
