package jmpi.ucx;

import java.util.Arrays;
import jmpi.ffi.RawMemory;

/** Reuses native buffers of one length. */
final class FramePool {
    final int frameBytes;

    private long[] spares = new long[1];
    private int count;

    FramePool(int payloadBytes) {
        this.frameBytes = Frame.HEADER_BYTES + payloadBytes;
    }

    /** Returns the buffer that {@link #take} would. */
    long peek() {
        if (count == 0) {
            spares[count++] = RawMemory.allocateForever(frameBytes);
        }
        return spares[count - 1];
    }

    long take() {
        long frame = peek();
        count--;
        return frame;
    }

    void give(long frame) {
        if (count == spares.length) {
            spares = Arrays.copyOf(spares, 2 * count);
        }
        spares[count++] = frame;
    }
}
