package jmpi.internal.coll.shm;

import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;

/** Helpers for posts that hold one block for each reader. Long blocks are posted one piece in each round. */
final class BlockRounds {
    private static final int WIDEST_ELEMENT_BYTES = 16;

    private BlockRounds() {}

    /** Returns how much of each block one round carries. */
    static long pieceBytes(CollectiveCall call) {
        return call.bytes * call.size <= SegmentLayout.DATA_BYTES
                ? call.bytes
                : (SegmentLayout.DATA_BYTES / call.size) & -WIDEST_ELEMENT_BYTES;
    }

    /** Posts by reference the whole input, or stages the pieces for the other ranks and, if asked, this rank's own. */
    static void post(CollectiveCall call, CollectiveSegment segment, long done, long pieceBytes, boolean withOwn) {
        BufferLayout send = call.send;
        if (segment.tryPostByReference(send.memory(), send.start(), call.bytes)) {
            return;
        }
        long staged = segment.stage();
        for (int distance = withOwn ? 0 : 1; distance < call.size; distance++) {
            int member = call.above(distance);
            long bytes = Math.min(send.bytes(member) - done, pieceBytes);
            if (bytes > 0) {
                send.memory()
                        .copyToAddress(
                                send.offset(member) + done,
                                staged + place(call.size, call.rank, member) * pieceBytes,
                                bytes);
            }
        }
        segment.postStaged();
    }

    /**
     * Returns the address of this rank's piece in a member's awaited post. {@code skip} is the piece's offset if the
     * post is by reference.
     */
    static long pieceFrom(int member, CollectiveCall call, CollectiveSegment segment, long skip, long pieceBytes) {
        return segment.posts[member]
                + (segment.isByReference(member) ? skip : place(call.size, member, call.rank) * pieceBytes);
    }

    /**
     * Returns the index of a reader's piece in a staged post. The poster's own piece comes last, so that the others lie
     * nearest to the slot's header.
     */
    static int place(int size, int poster, int reader) {
        return reader > poster ? reader - poster - 1 : reader - poster - 1 + size;
    }
}
