package jmpi.internal.coll.shm;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;

/** Every rank posts its block and copies all the others. Cost: a + p n b. */
public final class DirectAllgather implements DirectAlgorithm {
    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        BufferLayout send = call.send;
        BufferLayout recv = call.recv;
        for (long done = 0; done < call.bytes; done += SegmentLayout.DATA_BYTES) {
            long own = CollectiveSegment.roundBytes(send.bytes(0), done);
            long from = send.start() + Math.min(done, send.bytes(0));
            segment.post(send.memory(), from, own);
            if (!call.inPlace && own > 0) {
                Memory.copy(send.memory(), from, recv.memory(), recv.offset(call.rank) + done, own);
            }
            segment.awaitAll();
            for (int distance = 1; distance < call.size; distance++) {
                int member = call.above(distance);
                long bytes = CollectiveSegment.roundBytes(recv.bytes(member), done);
                if (bytes > 0) {
                    Memory.copy(
                            ContiguousMemory.ADDRESSES,
                            segment.posts[member],
                            recv.memory(),
                            recv.offset(member) + done,
                            bytes);
                }
            }
            segment.finish();
        }
    }
}
