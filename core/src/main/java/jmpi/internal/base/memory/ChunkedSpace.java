package jmpi.internal.base.memory;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import jmpi.ffi.RawMemory;

/**
 * Chunks of an arena, for ranks that are threads. The JDK cannot reserve addresses without memory, so chunks are added
 * as needed. None is freed before the arena, since a peer that has not yet seen a call fail may still read its blocks.
 */
final class ChunkedSpace implements HeapSpace {
    private static final long MIN_CHUNK_BYTES = 256 << 10;

    /** Chunks come in this many lengths for each doubling, so that a buffer that keeps growing can reuse them. */
    private static final int LENGTHS_PER_DOUBLING = 4;

    /**
     * A garbage collection is requested after this many bytes of new chunks. If an ended job left a buffer open, only a
     * collection frees that job's chunks, and native allocations trigger none.
     */
    private static final long BYTES_PER_COLLECTION = 1L << 30;

    private static final AtomicLong BYTES_SINCE_COLLECTION = new AtomicLong();

    private final Arena arena;
    private final FreeRanges free = new FreeRanges(0, 0);

    /** The first and the last address of each chunk, in rising order. */
    private long[] bounds = {};

    ChunkedSpace(Arena arena) {
        this.arena = arena;
    }

    @Override
    public long footprint(long bytes) {
        return RawMemory.alignUp(Math.max(1, bytes), RawMemory.PADDING_BYTES);
    }

    @Override
    public long take(long bytes) {
        long address = free.take(footprint(bytes), RawMemory.PADDING_BYTES);
        if (address != FreeRanges.NONE) {
            return address;
        }
        long wanted = Math.max(MIN_CHUNK_BYTES, footprint(bytes));
        long chunkBytes = RawMemory.alignUp(wanted, Long.highestOneBit(wanted) / LENGTHS_PER_DOUBLING);
        if (BYTES_SINCE_COLLECTION.addAndGet(chunkBytes) > BYTES_PER_COLLECTION) {
            BYTES_SINCE_COLLECTION.set(0);
            System.gc();
        }
        long start;
        try {
            start = arena.allocate(chunkBytes, RawMemory.PADDING_BYTES).address();
        } catch (OutOfMemoryError refusedBySystem) {
            return FreeRanges.NONE;
        }
        bounds = Arrays.copyOf(bounds, bounds.length + 2);
        bounds[bounds.length - 2] = start;
        bounds[bounds.length - 1] = start + chunkBytes - 1;
        Arrays.sort(bounds);
        free.give(start, chunkBytes);
        return free.take(footprint(bytes), RawMemory.PADDING_BYTES);
    }

    @Override
    public void give(long address, long bytes) {
        RawMemory.zero(address, footprint(bytes));
        free.give(address, footprint(bytes));
    }

    @Override
    public boolean contains(long address) {
        int index = Arrays.binarySearch(bounds, address);
        return index >= 0 || (-index - 1) % 2 == 1;
    }
}
