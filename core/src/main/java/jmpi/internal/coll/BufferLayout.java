package jmpi.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/** The buffer that a collective reads or writes, divided into blocks. Offsets count from the memory's start. */
public final class BufferLayout {
    private Memory memory = ContiguousMemory.ADDRESSES;
    private long start;
    private int blocks;
    /** The length of an equal block, or of an element of varying ones. */
    private long unitBytes;

    private long equalTotalBytes;
    private long @Nullable [] counts;
    private long @Nullable [] offsets;

    /** Null unless each block has a memory of its own. */
    private Memory @Nullable [] memories;

    private Memory retained = ContiguousMemory.ADDRESSES;

    public void setEqual(Memory memory, long start, long blockBytes, int blocks) {
        this.memory = memory;
        this.start = start;
        this.blocks = blocks;
        this.unitBytes = blockBytes;
        this.equalTotalBytes = blockBytes * blocks;
        this.counts = null;
        this.offsets = null;
        this.memories = null;
    }

    public void setVarying(Memory memory, long start, long unitBytes, long[] counts, long[] offsets) {
        setEqual(memory, start, unitBytes, counts.length);
        this.counts = counts;
        this.offsets = offsets;
    }

    /** Describes blocks that lie anywhere, which only algorithms that take a block at a time can serve. */
    public void setEach(Memory[] blockMemories, long[] byteCounts, long[] byteOffsets) {
        setVarying(ContiguousMemory.ADDRESSES, 0, 1, byteCounts, byteOffsets);
        memories = blockMemories;
    }

    public Memory memory(int block) {
        return memories == null ? memory : memories[block];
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

    /** Returns one part's length when {@code bytes} are split, rounded up to cache lines so that no element is cut. */
    public static long partBytes(long bytes, int parts) {
        return RawMemory.alignUp(Math.ceilDiv(bytes, parts), RawMemory.CACHE_LINE_BYTES);
    }

    public boolean hasEqualBlocks() {
        return counts == null;
    }

    public long start() {
        return start;
    }

    /** Returns how far the blocks reach from the start. */
    private long extentBytes() {
        long end = start;
        for (int block = 0; block < blocks; block++) {
            end = Math.max(end, offset(block) + bytes(block));
        }
        return end - start;
    }

    /** Divides a buffer of one block into parts, the last of which may be short or empty. */
    public void split(int parts) {
        blocks = parts;
        unitBytes = partBytes(equalTotalBytes, parts);
    }

    /** Copies the blocks into scratch memory, and makes this layout describe the copy. */
    public void moveTo(ScratchBuffer scratch) {
        if (memories == null) {
            long bytes = extentBytes();
            Memory copy = scratch.take(bytes);
            Memory.copy(memory, start, copy, 0, bytes);
            memory = copy;
            start = 0;
            return;
        }
        Memory copy = scratch.take(LongStream.of(requireNonNull(counts)).sum());
        long[] packed = new long[blocks];
        for (int block = 0; block < blocks; block++) {
            packed[block] = block == 0 ? 0 : packed[block - 1] + bytes(block - 1);
            Memory.copy(memories[block], offset(block), copy, packed[block], bytes(block));
        }
        forEachMemory(Memory::release);
        setVarying(copy, 0, 1, counts, packed);
    }

    /** Keeps the memory from being reused until {@link #release}. */
    public void retain() {
        retained = memory;
        retained.retain();
        if (memories != null) {
            forEachMemory(Memory::retain);
        }
    }

    public void release() {
        retained.release();
        retained = ContiguousMemory.ADDRESSES;
        if (memories != null) {
            forEachMemory(Memory::release);
        }
    }

    private void forEachMemory(Consumer<Memory> action) {
        Arrays.asList(requireNonNull(memories)).forEach(action);
    }

    void clear() {
        setEqual(ContiguousMemory.ADDRESSES, 0, 0, 0);
    }
}
