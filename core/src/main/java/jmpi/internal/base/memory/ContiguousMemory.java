package jmpi.internal.base.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/** Contiguous memory in native byte order, which one bulk copy can move. */
public final class ContiguousMemory extends Memory {
    /** The address space: an offset in this memory is an address. */
    public static final ContiguousMemory ADDRESSES = at(0);

    /** Longer runs are worth a bulk copy each. */
    private static final int MAX_WORDWISE_BYTES = 64;
    /** Runs of several words take a pass for each word, over few enough runs to stay in the cache. */
    private static final int RUNS_PER_PASS = 256;

    /**
     * The segment for checked copies. Null if jmpi controls the memory's lifetime and so uses its address; for an
     * array, null until {@link #segment} first needs it.
     */
    private @Nullable MemorySegment checked;

    private final boolean hasAddress;

    private final @Nullable Allocation allocation;

    private final long capacityBytes;

    /** Whether copies need none of the segment's checks, because nothing can free the memory while it is reachable. */
    private final boolean isStable;

    /** With {@link #rawStart}, the base and offset of this memory in an unchecked copy. Null for native memory. */
    private final @Nullable Object array;

    private final long rawStart;
    private @Nullable Lifetime lifetime;
    /** Whether only the garbage collector frees this native memory. */
    private final boolean isCollected;

    CollectedMemory.@Nullable Anchor anchor;

    private ContiguousMemory(
            @Nullable Object origin,
            long start,
            long capacityBytes,
            @Nullable MemorySegment guard,
            @Nullable MemorySegment checked,
            @Nullable Allocation allocation) {
        super(origin, start, guard);
        this.capacityBytes = capacityBytes;
        this.checked = checked;
        this.hasAddress = checked == null;
        this.allocation = allocation;
        this.heap = allocation == null ? null : allocation.heap;
        this.isCollected = checked != null && origin == null && CollectedMemory.owns(checked);
        this.array = RawMemory.REACHES_ARRAYS && origin != null && !isReadOnly() ? origin : null;
        this.isStable = checked == null || isCollected || array != null;
        this.rawStart = array == null ? start : RawMemory.firstElementOf(array) + start;
    }

    /** Wraps an array with as little work as possible, because programs typically do this for every message. */
    private ContiguousMemory(Object array, long bytes) {
        super(array, 0, null);
        this.capacityBytes = bytes;
        this.hasAddress = false;
        this.allocation = null;
        this.isCollected = false;
        this.isStable = RawMemory.REACHES_ARRAYS;
        this.array = isStable ? array : null;
        this.rawStart = isStable ? RawMemory.firstElementOf(array) : 0;
    }

    /** Wraps a primitive array that is so many bytes long. */
    public static ContiguousMemory ofArray(Object array, long bytes) {
        return new ContiguousMemory(array, bytes);
    }

    public static ContiguousMemory of(byte[] array) {
        return new ContiguousMemory(array, array.length);
    }

    public static ContiguousMemory of(long[] array) {
        return new ContiguousMemory(array, (long) array.length * Long.BYTES);
    }

    /** Wraps any segment, and recognises views of the shared heap. */
    public static ContiguousMemory of(MemorySegment segment) {
        Allocation allocation = segment.isNative() ? Allocation.behind(segment) : null;
        MemorySegment checked = allocation == null ? segment : null;
        ContiguousMemory memory = new ContiguousMemory(
                originOf(segment), segment.address(), segment.byteSize(), segment, checked, allocation);
        memory.lifetime = allocation == null ? null : allocation.lifetime;
        return memory;
    }

    /** Wraps native memory that stays valid for as long as the result is used. */
    public static ContiguousMemory at(long address) {
        return new ContiguousMemory(null, address, 0, null, null, null);
    }

    /** Wraps native memory that stays valid until its lifetime ends. */
    public static ContiguousMemory at(long address, long bytes, Lifetime lifetime) {
        ContiguousMemory memory = new ContiguousMemory(null, address, bytes, null, null, null);
        memory.lifetime = lifetime;
        return memory;
    }

    /** Wraps native memory that only this rank's own copies may touch, and that stays valid while it is used. */
    public static ContiguousMemory checked(long address, long bytes) {
        return new ContiguousMemory(null, address, bytes, null, RawMemory.ALL.asSlice(address, bytes), null);
    }

    /** Tells whether a device could both read and write the memory, given a lifetime. */
    public boolean isRegistrable() {
        return hasAddress || (checked != null && checked.isNative() && !checked.isReadOnly() && !checked.isMapped());
    }

    /** Returns the same {@linkplain #isRegistrable registrable} memory, with a lifetime that the user vouches for. */
    public ContiguousMemory during(Lifetime userLifetime) {
        ContiguousMemory memory = new ContiguousMemory(null, position(0), capacityBytes, checked, checked, allocation);
        memory.lifetime = userLifetime;
        return memory;
    }

    @Override
    public void copyToAddress(long offset, long address, long bytes) {
        if (array != null) {
            RawMemory.copy(array, rawStart + offset, null, address, bytes);
        } else if (hasAddress) {
            try {
                RawMemory.copy(null, rawStart + offset, null, address, bytes);
            } finally {
                Reference.reachabilityFence(this);
            }
        } else {
            copyTo(offset, ADDRESSES, address, bytes);
        }
    }

    @Override
    public void copyFromAddress(long address, long offset, long bytes) {
        if (array != null) {
            RawMemory.copy(null, address, array, rawStart + offset, bytes);
        } else if (hasAddress) {
            try {
                RawMemory.copy(null, address, null, rawStart + offset, bytes);
            } finally {
                Reference.reachabilityFence(this);
            }
        } else {
            ADDRESSES.copyTo(address, this, offset, bytes);
        }
    }

    void copyTo(long offset, ContiguousMemory to, long toOffset, long bytes) {
        if (isStable && to.isStable) {
            checkInside(offset, bytes);
            to.checkInside(toOffset, bytes);
            try {
                RawMemory.copy(array, rawStart + offset, to.array, to.rawStart + toOffset, bytes);
            } finally {
                Reference.reachabilityFence(this);
                Reference.reachabilityFence(to);
            }
        } else {
            copyChecked(offset, to, toOffset, bytes);
        }
    }

    /** Returns null for memory that has an address. */
    private @Nullable MemorySegment segment() {
        if (checked == null && !hasAddress) {
            // A switch on patterns would take a cold JVM many milliseconds to link.
            Object any = requireNonNull(origin());
            checked = any instanceof byte[] bytes
                    ? MemorySegment.ofArray(bytes)
                    : any instanceof char[] chars
                            ? MemorySegment.ofArray(chars)
                            : any instanceof short[] shorts
                                    ? MemorySegment.ofArray(shorts)
                                    : any instanceof int[] ints
                                            ? MemorySegment.ofArray(ints)
                                            : any instanceof long[] longs
                                                    ? MemorySegment.ofArray(longs)
                                                    : any instanceof float[] floats
                                                            ? MemorySegment.ofArray(floats)
                                                            : MemorySegment.ofArray((double[]) any);
        }
        return checked;
    }

    private void checkInside(long offset, long bytes) {
        if (!hasAddress && (offset | bytes | (capacityBytes - offset - bytes)) < 0) {
            throw new IndexOutOfBoundsException(offset);
        }
    }

    // RawMemory.ALL is passed as a constant, not through a variable, so that the JIT can drop the checks on it.
    private void copyChecked(long offset, ContiguousMemory to, long toOffset, long bytes) {
        MemorySegment source = segment();
        MemorySegment target = to.segment();
        if (source == null) {
            MemorySegment.copy(RawMemory.ALL, position(offset), requireNonNull(target), toOffset, bytes);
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
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        from.copyTo(fromOffset, this, offset, bytes);
    }

    @Override
    void moveRuns(boolean packs, long offset, long runBytes, long stride, long count, long packed) {
        Object array = origin();
        long start = position(offset);
        int word =
                array != null ? StridedCopy.wordBytes(array) : runBytes % Long.BYTES == 0 ? Long.BYTES : Integer.BYTES;
        long unaligned = (array == null ? runBytes : runBytes | start | stride) & (word - 1);
        if (word == 0 || unaligned != 0 || runBytes > MAX_WORDWISE_BYTES) {
            super.moveRuns(packs, offset, runBytes, stride, count, packed);
            return;
        }
        int shift = Integer.numberOfTrailingZeros(word);
        if (array == null) {
            moveNativeRuns(packs, word, offset, (int) runBytes, stride, count, packed);
        } else if (runBytes == word) {
            StridedCopy.ofArray(packs, array, (int) (start >> shift), (int) (stride >> shift), (int) count, packed);
        } else {
            for (long run = 0; run < count; run++) {
                StridedCopy.ofArray(
                        packs,
                        array,
                        (int) ((start + run * stride) >> shift),
                        1,
                        (int) (runBytes >> shift),
                        packed + run * runBytes);
            }
        }
    }

    private void moveNativeRuns(boolean packs, int word, long offset, int gap, long stride, long count, long packed) {
        long start = position(offset);
        int most = gap == word ? Integer.MAX_VALUE : RUNS_PER_PASS;
        for (long done = 0; done < count; done += most) {
            int runs = (int) Math.min(most, count - done);
            for (int inside = 0; inside < gap; inside += word) {
                long at = done * stride + inside;
                long to = packed + done * gap + inside;
                if (checked != null) {
                    StridedCopy.ofNative(packs, word, checked, offset + at, stride, runs, to, gap);
                } else if (packs) {
                    StridedCopy.ofAddresses(word, start + at, stride, to, gap, runs);
                } else {
                    StridedCopy.ofAddresses(word, to, gap, start + at, stride, runs);
                }
            }
        }
    }

    @Override
    public boolean isOpenAtAddress() {
        return hasAddress && isOpen();
    }

    @Override
    public long address(long offset) {
        return hasAddress ? rawStart + offset : NO_ADDRESS;
    }

    /** Returns the user's segment if only the garbage collector frees it. */
    @Nullable
    MemorySegment collectedSegment() {
        return isCollected && lifetime == null ? checked : null;
    }

    @Override
    public long nativeAddress(long offset) {
        return origin() == null ? position(offset) : NO_ADDRESS;
    }

    @Override
    public @Nullable Object pinnableArray() {
        return isReadOnly() ? null : origin();
    }

    @Override
    public @Nullable MemorySegment closableSegment() {
        return isStable ? null : segment();
    }

    @Override
    public @Nullable Lifetime lifetime() {
        return lifetime == null || lifetime.hasEnded() ? null : lifetime;
    }

    @Override
    public long capacityBytes() {
        return capacityBytes;
    }

    @Override
    public void retain() {
        if (allocation != null) {
            allocation.retain();
        }
    }

    @Override
    public void countCopiers(int change) {
        if (allocation != null) {
            allocation.copiers.addAndGet(change);
        }
    }

    @Override
    public void release() {
        if (allocation != null) {
            allocation.release();
        }
    }
}
