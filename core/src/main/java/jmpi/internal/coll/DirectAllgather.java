package jmpi.internal.coll;

import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;

/** Every rank posts its block and copies all the others. Cost: a + p n b. */
final class DirectAllgather implements Algorithm.Direct {
    @Override
    public void run(Call call, Board board) {
        Side send = call.send;
        Side recv = call.recv;
        for (long done = 0; done < call.bytes; done += BoardLayout.DATA_BYTES) {
            long own = Board.roundBytes(send.bytes(0), done);
            long from = send.start() + Math.min(done, send.bytes(0));
            board.post(send.memory(), from, own);
            if (!call.inPlace && own > 0) {
                Memory.copy(send.memory(), from, recv.memory(), recv.offset(call.rank) + done, own);
            }
            board.awaitAll();
            for (int distance = 1; distance < call.size; distance++) {
                int member = call.above(distance);
                long bytes = Board.roundBytes(recv.bytes(member), done);
                if (bytes > 0) {
                    Memory.copy(
                            FlatMemory.ADDRESSES,
                            board.posts[member],
                            recv.memory(),
                            recv.offset(member) + done,
                            bytes);
                }
            }
            board.finish();
        }
    }
}
