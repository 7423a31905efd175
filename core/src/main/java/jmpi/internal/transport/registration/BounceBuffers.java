package jmpi.internal.transport.registration;

import java.lang.foreign.Arena;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;

/**
 * A small pool of native buffers, through which data that cannot be registered is copied. The cache registers them like
 * any other memory, so they count against the budget, and give way when they lie unused.
 */
final class BounceBuffers {
    /** Long enough to outweigh a fragment's packets, and short enough for copies and transfers to overlap early. */
    static final int BUFFER_BYTES = 64 << 10;

    static final int NONE = -1;

    private static final int SHARE_OF_BUDGET = 8;
    private static final int MIN_BUFFERS = 2;
    private static final int MAX_BUFFERS = 32;

    final Memory memory;

    private final int count;

    /** One bit for each buffer. The lowest free one is taken, which is the likeliest to be in the processor's cache. */
    private long free;

    BounceBuffers(long budgetBytes, Arena arena) {
        count = Math.clamp(budgetBytes / SHARE_OF_BUDGET / BUFFER_BYTES, MIN_BUFFERS, MAX_BUFFERS);
        free = (1L << count) - 1;
        long bytes = (long) count * BUFFER_BYTES;
        // Aligned, so that no buffer crosses the edge of a registration.
        long address = arena.allocate(bytes, BUFFER_BYTES).address();
        memory = ContiguousMemory.at(address, bytes, new Lifetime());
    }

    static long offsetOf(int buffer) {
        return (long) buffer * BUFFER_BYTES;
    }

    /** Returns a buffer's number, or {@link #NONE}. An RTS may never be matched, so it leaves half the pool free. */
    int take(boolean isRts) {
        if (Long.bitCount(free) <= (isRts ? count / 2 : 0)) {
            return NONE;
        }
        int buffer = Long.numberOfTrailingZeros(free);
        free &= free - 1;
        return buffer;
    }

    void give(int buffer) {
        free |= 1L << buffer;
    }
}
