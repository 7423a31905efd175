package jmpi.ucx;

import java.lang.foreign.Arena;
import java.util.Arrays;
import jmpi.ffi.RawMemory;

/** Reuses native buffers of one length. */
final class FramePool {
    final int frameBytes;

    private final Arena arena;
    private long[] spares = new long[1];
    private int count;

    FramePool(Arena arena, int payloadBytes) {
        this.arena = arena;
        this.frameBytes = Frame.HEADER_BYTES + payloadBytes;
    }

    /** Returns the buffer that {@link #take} would. */
    long peek() {
        if (count == 0) {
            spares[count++] = RawMemory.allocate(arena, frameBytes);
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
