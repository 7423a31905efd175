package jmpi.internal.coll.shm;

import jmpi.internal.coll.CollectiveCall;

/** Every rank posts all its blocks and combines its own from all posts. Cost: a + p n c. */
public final class DirectReduceScatter implements DirectAlgorithm {
    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        long pieceBytes = BlockRounds.pieceBytes(call);
        long own = call.send.offset(call.rank) - call.send.start();
        for (long done = 0; done < call.bytes; done += pieceBytes) {
            BlockRounds.post(call, segment, done, pieceBytes, true);
            segment.awaitAll();
            for (int member = 0; member < call.size; member++) {
                segment.posts[member] = BlockRounds.pieceFrom(member, call, segment, own + done, pieceBytes);
            }
            long bytes = Math.min(pieceBytes, call.recv.bytes(0) - done);
            call.reduceAll(segment.posts, 0, call.recv.memory(), call.recv.start() + done, bytes);
            segment.finish();
        }
    }
}
