package jmpi.internal.memory;

import java.lang.foreign.MemorySegment;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/** Contiguous memory in native byte order, which one bulk copy can move. */
public final class FlatMemory extends Memory {
    /** The address space: an offset in this memory is an address. */
    public static final FlatMemory ADDRESSES = new FlatMemory(null, 0, null, null, null);

    /** Null where jmpi controls the memory's lifetime and so may use its address. */
    private final @Nullable MemorySegment checked;

    private final @Nullable Allocation allocation;

    private FlatMemory(
            @Nullable Object origin,
            long start,
            @Nullable MemorySegment guard,
            @Nullable MemorySegment checked,
            @Nullable Allocation allocation) {
        super(origin, start, guard);
        this.checked = checked;
        this.allocation = allocation;
    }

    /** Wraps {@code array}, given with the segment that views all of it. */
    public static FlatMemory ofArray(Object array, MemorySegment view) {
        return new FlatMemory(array, 0, null, view, null);
    }

    /** Wraps any segment, and recognises views of the shared heap. */
    public static FlatMemory of(MemorySegment segment) {
        Allocation allocation = segment.isNative() ? Allocation.behind(segment) : null;
        MemorySegment checked = allocation == null ? segment : null;
        return new FlatMemory(originOf(segment), segment.address(), segment, checked, allocation);
    }

    /** Wraps native memory that stays valid for as long as the result is used. */
    public static FlatMemory at(long address) {
        return new FlatMemory(null, address, null, null, null);
    }

    // Each branch names the constant segment, so that its half of the copy's checks folds away.
    void copyTo(long offset, FlatMemory to, long toOffset, long bytes) {
        MemorySegment source = checked;
        MemorySegment target = to.checked;
        if (source == null) {
            if (target == null) {
                RawMemory.copy(position(offset), to.position(toOffset), bytes);
            } else {
                MemorySegment.copy(RawMemory.ALL, position(offset), target, toOffset, bytes);
            }
        } else if (target == null) {
            MemorySegment.copy(source, offset, RawMemory.ALL, to.position(toOffset), bytes);
        } else {
            MemorySegment.copy(source, offset, target, toOffset, bytes);
        }
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        to.write(toOffset, this, offset, bytes);
    }

    @Override
    void write(long offset, FlatMemory from, long fromOffset, long bytes) {
        from.copyTo(fromOffset, this, offset, bytes);
    }

    @Override
    public long address(long offset) {
        return checked == null ? position(offset) : NO_ADDRESS;
    }

    @Override
    public void retain() {
        if (allocation != null) {
            allocation.retain();
        }
    }

    @Override
    public void release() {
        if (allocation != null) {
            allocation.release();
        }
    }
}
