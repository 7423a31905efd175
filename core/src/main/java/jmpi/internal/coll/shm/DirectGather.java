package jmpi.internal.coll.shm;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;

/** Every rank posts its block, and the root copies them all. Cost: a + p n b; best for short blocks. */
public final class DirectGather implements DirectAlgorithm {
    @Override
    public boolean fits(CollectiveCall call) {
        return call.bytes > 0;
    }

    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        BufferLayout send = call.send;
        BufferLayout recv = call.recv;
        for (long done = 0; done < call.bytes; done += SegmentLayout.DATA_BYTES) {
            long bytes = CollectiveSegment.roundBytes(call.bytes, done);
            if (call.rank != call.root) {
                segment.post(send.memory(), send.start() + done, bytes);
            } else {
                if (!call.inPlace) {
                    Memory.copy(
                            send.memory(), send.start() + done, recv.memory(), recv.offset(call.rank) + done, bytes);
                }
                for (int distance = 1; distance < call.size; distance++) {
                    int member = call.above(distance);
                    Memory.copy(
                            ContiguousMemory.ADDRESSES,
                            segment.await(member),
                            recv.memory(),
                            recv.offset(member) + done,
                            bytes);
                }
            }
            segment.finish();
        }
    }
}
