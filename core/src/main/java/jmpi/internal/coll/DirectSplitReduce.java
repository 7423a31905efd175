package jmpi.internal.coll;

import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;

/**
 * Each rank combines one part of all inputs and posts it; those that want the result collect the parts. Cost: 2 a + n c
 * + n b, whatever p is.
 *
 * <p>It may lend a buffer that it also writes: a part is overwritten only after its one reader has posted the result.
 */
final class DirectSplitReduce implements Algorithm.Direct {
    @Override
    public void run(Call call, Board board) {
        for (long done = 0; done < call.bytes; done += BoardLayout.DATA_BYTES) {
            long bytes = Board.roundBytes(call.bytes, done);
            long partBytes = Side.partBytes(bytes, call.size);
            board.post(call.send.memory(), call.send.start() + done, bytes);
            board.awaitAll();
            long skip = call.rank * partBytes;
            long own = Math.clamp(bytes - skip, 0, partBytes);
            if (call.rank == call.root) {
                call.reduceAll(board.posts, skip, call.recv.memory(), call.recv.start() + done + skip, own);
                board.finish();
            } else {
                call.reduceAll(board.posts, skip, FlatMemory.ADDRESSES, board.stageNext(), own);
                board.finish();
                board.stage();
                board.postStaged();
            }
            if (call.receives()) {
                collect(call, board, done, bytes, partBytes);
            }
            board.finish();
        }
    }

    private static void collect(Call call, Board board, long done, long bytes, long partBytes) {
        board.awaitAll();
        for (int member = 0; member * partBytes < bytes; member++) {
            long skip = member * partBytes;
            if (member != call.root) {
                Memory.copy(
                        FlatMemory.ADDRESSES,
                        board.posts[member],
                        call.recv.memory(),
                        call.recv.start() + done + skip,
                        Math.min(partBytes, bytes - skip));
            }
        }
    }
}
