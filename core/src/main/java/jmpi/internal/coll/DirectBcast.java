package jmpi.internal.coll;

import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;

/** All ranks copy from the root at once. Cost: a + n b, with the root's staging, if any, in a pipeline. */
final class DirectBcast implements Algorithm.Direct {
    @Override
    public void run(Call call, Board board) {
        Memory buffer = call.recv.memory();
        for (long done = 0; done < call.bytes; done += BoardLayout.DATA_BYTES) {
            long bytes = Board.roundBytes(call.bytes, done);
            if (call.rank == call.root) {
                board.post(buffer, call.recv.start() + done, bytes);
            } else {
                Memory.copy(FlatMemory.ADDRESSES, board.await(call.root), buffer, call.recv.start() + done, bytes);
            }
            board.finish();
        }
    }
}
