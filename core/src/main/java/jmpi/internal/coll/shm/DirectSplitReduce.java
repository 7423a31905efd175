package jmpi.internal.coll.shm;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;

/**
 * Each rank combines one part of all inputs and posts it; those that want the result collect the parts. Cost: 2 a + n c
 * + n b, whatever p is.
 *
 * <p>It may post by reference a buffer that it also writes: a part is overwritten only after its one reader has posted
 * the result.
 */
public final class DirectSplitReduce implements DirectAlgorithm {
    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        for (long done = 0; done < call.bytes; done += SegmentLayout.DATA_BYTES) {
            long bytes = CollectiveSegment.roundBytes(call.bytes, done);
            long partBytes = BufferLayout.partBytes(bytes, call.size);
            segment.post(call.send.memory(), call.send.start() + done, bytes);
            segment.awaitAll();
            long skip = call.rank * partBytes;
            long own = Math.clamp(bytes - skip, 0, partBytes);
            if (call.rank == call.root) {
                call.reduceAll(segment.posts, skip, call.recv.memory(), call.recv.start() + done + skip, own);
                segment.finish();
            } else {
                call.reduceAll(segment.posts, skip, ContiguousMemory.ADDRESSES, segment.stageNext(), own);
                segment.finish();
                segment.stage();
                segment.postStaged();
            }
            if (call.receives()) {
                collect(call, segment, done, bytes, partBytes);
            }
            segment.finish();
        }
    }

    private static void collect(CollectiveCall call, CollectiveSegment segment, long done, long bytes, long partBytes) {
        segment.awaitAll();
        for (int member = 0; member * partBytes < bytes; member++) {
            long skip = member * partBytes;
            if (member != call.root) {
                Memory.copy(
                        ContiguousMemory.ADDRESSES,
                        segment.posts[member],
                        call.recv.memory(),
                        call.recv.start() + done + skip,
                        Math.min(partBytes, bytes - skip));
            }
        }
    }
}
