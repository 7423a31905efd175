package jmpi.nativempi.job;

import java.lang.foreign.Arena;
import jmpi.ffi.RawMemory;

/**
 * Keeps a ring of receives posted for frames from any rank. MPI matches receives in the order in which they were
 * posted, so taking them in that order keeps each peer's packets in order.
 */
final class FrameReceiver {
    /** What {@link #next} returns when no frame has come. */
    static final long NONE = 0;

    private static final int FRAMES = 16;

    private final Requests requests;
    private final long anySource;
    private final long frames;

    /** How many receives have been posted, and how many of those taken. Both wrap. */
    private int posted;

    private int taken;

    FrameReceiver(Requests requests, long anySource, Arena arena) {
        this.requests = requests;
        this.anySource = anySource;
        this.frames = RawMemory.allocate(arena, (long) FRAMES * Frame.BYTES);
        post();
    }

    /** Returns the address of the next frame, or {@link #NONE}. The frame is valid until the next call. */
    long next() {
        long frame = frames + (long) (taken & (FRAMES - 1)) * Frame.BYTES;
        if (posted != taken && requests.isDone(frame)) {
            taken++;
            return frame;
        }
        // Receives are posted again only when no frame is ready, so that posting delays no packet.
        boolean wasEmpty = posted == taken;
        if (posted - taken < FRAMES) {
            post();
        }
        return wasEmpty ? next() : NONE;
    }

    void close() {
        for (; taken != posted; taken++) {
            requests.finishOrCancel(frames + (long) (taken & (FRAMES - 1)) * Frame.BYTES);
        }
    }

    private void post() {
        for (; posted - taken < FRAMES; posted++) {
            long frame = frames + (long) (posted & (FRAMES - 1)) * Frame.BYTES;
            requests.receive(
                    frame + Frame.MESSAGE, Frame.HEADER_BYTES + Frame.MAX_PAYLOAD_BYTES, anySource, Frame.TAG, frame);
        }
    }
}
