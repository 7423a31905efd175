package jmpi.stress;

import java.lang.foreign.Arena;
import java.util.concurrent.atomic.AtomicLong;
import jmpi.ffi.RawMemory;

/**
 * Native memory for jcstress states, in a fixed number of blocks that are handed out in turn. Allocating an inbox for
 * each state would leave no time for races.
 *
 * <p>A run must use {@link #STRIDE_SIZE} and {@link #STRIDE_COUNT}, so that a state is gone before its block comes
 * round again.
 */
public final class BlockRing {
    static final int STRIDE_SIZE = 8;
    static final int STRIDE_COUNT = 4;
    /** One epoch's states are replaced while the last one's are still being judged. */
    private static final int BLOCKS = 2 * STRIDE_SIZE * STRIDE_COUNT;

    private final AtomicLong taken = new AtomicLong();
    private final long blockBytes;
    private final long start;

    public BlockRing(long bytes) {
        blockBytes = RawMemory.alignUp(bytes, RawMemory.PADDING_BYTES);
        start = RawMemory.allocate(Arena.global(), BLOCKS * blockBytes);
    }

    /** A block with its last user's contents, and a positive number that no earlier block had. */
    public record Block(long address, long serial) {}

    public Block next() {
        long serial = taken.incrementAndGet();
        return new Block(start + serial % BLOCKS * blockBytes, serial);
    }
}
