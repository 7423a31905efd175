package jmpi.internal.coll.shm;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;

/** All ranks copy from the root at once. Cost: a + n b, with the root's staging, if any, in a pipeline. */
public final class DirectBcast implements DirectAlgorithm {
    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        Memory buffer = call.recv.memory();
        for (long done = 0; done < call.bytes; done += SegmentLayout.DATA_BYTES) {
            long bytes = CollectiveSegment.roundBytes(call.bytes, done);
            if (call.rank == call.root) {
                segment.post(buffer, call.recv.start() + done, bytes);
            } else {
                Memory.copy(
                        ContiguousMemory.ADDRESSES, segment.await(call.root), buffer, call.recv.start() + done, bytes);
            }
            segment.finish();
        }
    }
}
