package jmpi.internal.coll.shm;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;

/** Every rank that wants the result combines all inputs itself. Cost: a + p n c; best when n or p is small. */
public final class DirectReduce implements DirectAlgorithm {
    @Override
    public void run(CollectiveCall call, CollectiveSegment segment) {
        Memory input = call.send.memory();
        for (long done = 0; done < call.bytes; done += SegmentLayout.DATA_BYTES) {
            long bytes = CollectiveSegment.roundBytes(call.bytes, done);
            long offset = call.send.start() + done;
            if (call.rank == call.root) {
                segment.keep(input, offset, bytes);
            } else if (call.inPlace) {
                segment.postCopy(input, offset, bytes);
            } else {
                segment.post(input, offset, bytes);
            }
            if (call.receives()) {
                segment.awaitAll();
                call.reduceAll(segment.posts, 0, call.recv.memory(), call.recv.start() + done, bytes);
            }
            segment.finish();
        }
    }
}
