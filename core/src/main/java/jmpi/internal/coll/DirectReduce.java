package jmpi.internal.coll;

import jmpi.internal.memory.Memory;

/** Every rank that wants the result combines all inputs itself. Cost: a + p n c; best when n or p is small. */
final class DirectReduce implements Algorithm.Direct {
    @Override
    public void run(Call call, Board board) {
        Memory input = call.send.memory();
        for (long done = 0; done < call.bytes; done += BoardLayout.DATA_BYTES) {
            long bytes = Board.roundBytes(call.bytes, done);
            long offset = call.send.start() + done;
            if (call.rank == call.root) {
                board.keep(input, offset, bytes);
            } else if (call.inPlace) {
                board.postCopy(input, offset, bytes);
            } else {
                board.post(input, offset, bytes);
            }
            if (call.receives()) {
                board.awaitAll();
                call.reduceAll(board.posts, 0, call.recv.memory(), call.recv.start() + done, bytes);
            }
            board.finish();
        }
    }
}
