package jmpi.internal.coll;

import jmpi.ffi.RawMemory;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import org.jspecify.annotations.Nullable;

/** The buffer that a collective reads or writes, divided into blocks. Offsets count from the memory's start. */
public final class Side {
    private Memory memory = FlatMemory.ADDRESSES;
    private long start;
    private int blocks;
    /** The length of an equal block, or of an element of varying ones. */
    private long unitBytes;

    private long equalTotalBytes;
    private long @Nullable [] counts;
    private long @Nullable [] offsets;

    public void setEqual(Memory memory, long start, long blockBytes, int blocks) {
        this.memory = memory;
        this.start = start;
        this.blocks = blocks;
        this.unitBytes = blockBytes;
        this.equalTotalBytes = blockBytes * blocks;
        this.counts = null;
        this.offsets = null;
    }

    public void setVarying(Memory memory, long start, long unitBytes, long[] counts, long[] offsets) {
        setEqual(memory, start, unitBytes, counts.length);
        this.counts = counts;
        this.offsets = offsets;
    }

    public Memory memory() {
        return memory;
    }

    public long offset(int block) {
        if (offsets == null) {
            return start + Math.min(block * unitBytes, equalTotalBytes);
        }
        // An empty block's offset may lie outside the buffer.
        return bytes(block) == 0 ? start : start + offsets[block] * unitBytes;
    }

    public long bytes(int block) {
        return counts == null
                ? Math.clamp(equalTotalBytes - block * unitBytes, 0, unitBytes)
                : counts[block] * unitBytes;
    }

    public long largestBytes() {
        long largest = 0;
        for (int block = 0; block < blocks; block++) {
            largest = Math.max(largest, bytes(block));
        }
        return largest;
    }

    /** Returns the length of a part when {@code bytes} are split. It is whole elements of any type, and whole lines. */
    static long partBytes(long bytes, int parts) {
        return RawMemory.alignUp(Math.ceilDiv(bytes, parts), RawMemory.CACHE_LINE_BYTES);
    }

    boolean hasEqualBlocks() {
        return counts == null;
    }

    long start() {
        return start;
    }

    /** Returns how far the blocks reach from the start. */
    long extentBytes() {
        long end = start;
        for (int block = 0; block < blocks; block++) {
            end = Math.max(end, offset(block) + bytes(block));
        }
        return end - start;
    }

    /** Divides a buffer of one block into parts, the last of which may be short or empty. */
    void split(int parts) {
        blocks = parts;
        unitBytes = partBytes(equalTotalBytes, parts);
    }

    /** Makes the same blocks refer to a copy. */
    void moveTo(Memory copy) {
        memory = copy;
        start = 0;
    }

    void clear() {
        setEqual(FlatMemory.ADDRESSES, 0, 0, 0);
    }
}
