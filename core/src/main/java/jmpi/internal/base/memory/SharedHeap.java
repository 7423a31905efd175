package jmpi.internal.base.memory;

import java.lang.foreign.Arena;

/** Allocates from the memory that every rank on the host can reach. One thread at a time may call it. */
public final class SharedHeap {
    /** What {@link #allocate} returns when the limit leaves no room. */
    public static final long FULL = FreeRanges.NONE;

    private final HeapSpace space;
    private final long limitBytes;
    private long usedBytes;

    /**
     * Manages {@code capacityBytes} of a mapped file of zeros, of which at most {@code limitBytes} are used at once.
     */
    public SharedHeap(long address, long capacityBytes, long limitBytes) {
        this.space = new MappedSpace(address, capacityBytes);
        this.limitBytes = limitBytes;
    }

    /** Takes its memory from an arena, and makes no system call of its own. */
    public SharedHeap(Arena arena, long limitBytes) {
        this.space = new ChunkedSpace(arena);
        this.limitBytes = limitBytes;
    }

    /** Returns the address of a zeroed block, or {@link #FULL}. */
    public long allocate(long bytes) {
        if (bytes > limitBytes || usedBytes + space.footprint(bytes) > limitBytes) {
            return FULL;
        }
        long address = space.take(bytes);
        if (address != FULL) {
            usedBytes += space.footprint(bytes);
        }
        return address;
    }

    public void free(long address, long bytes) {
        space.give(address, bytes);
        usedBytes -= space.footprint(bytes);
    }

    public boolean contains(long address) {
        return space.contains(address);
    }

    public long limitBytes() {
        return limitBytes;
    }

    public long usedBytes() {
        return usedBytes;
    }
}
