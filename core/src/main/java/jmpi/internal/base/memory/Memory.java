package jmpi.internal.base.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * Somewhere that message bytes live, addressed by byte offset and seen in native byte order.
 *
 * <p>Offsets and lengths must cover whole elements of the memory's own type. Memory that the user can free is only
 * touched by checked copies, which throw {@link IllegalStateException} once it is gone.
 */
public abstract class Memory {
    /** What {@link #address} returns for memory that has no stable address. */
    public static final long NO_ADDRESS = -1;

    /** Holds a thread that is never started. A segment that this thread may not access is confined. */
    private static final class OtherThread {
        static final Thread THREAD = new Thread("jmpi-stranger");
    }

    private final @Nullable Object origin;
    private final long start;
    private final @Nullable MemorySegment guard;
    private final MemorySegment.@Nullable Scope scope;

    /** For memory that is made of others: those among them that need checks. Null if there are none. */
    final Memory @Nullable [] guardedParts;

    private final boolean isConfined;
    private final boolean isReadOnly;

    /**
     * The heap that the program allocated it from, if any. Only such memory needs to be {@linkplain #retain retained}.
     */
    public @Nullable SharedHeap heap;

    /** Whether any thread of any rank may always read and write it, as an array. */
    public final boolean needsNoChecks;

    /**
     * @param origin the Java object that holds the bytes, or null for native memory
     * @param start where offset 0 lies in the origin or the address space
     * @param guard the user's segment, if it may be closed, confined or read-only
     */
    Memory(@Nullable Object origin, long start, @Nullable MemorySegment guard) {
        this.origin = origin;
        this.start = start;
        this.guard = guard;
        this.guardedParts = null;
        this.scope = guard == null ? null : guard.scope();
        this.needsNoChecks = guard == null;
        this.isConfined = guard != null && !guard.isAccessibleBy(OtherThread.THREAD);
        this.isReadOnly = guard != null && guard.isReadOnly();
    }

    /** Makes memory that is open for as long as {@code base} is, but whose positions are its own. */
    Memory(Memory base) {
        this.origin = base;
        this.start = 0;
        this.guard = base.guard;
        this.guardedParts = base.guardedParts;
        this.scope = base.scope;
        this.needsNoChecks = base.needsNoChecks;
        this.isConfined = base.isConfined;
        this.isReadOnly = base.isReadOnly;
        this.heap = base.heap;
    }

    /** Makes memory that can be used only as all its parts can. They are allocated from at most one heap. */
    Memory(Memory[] parts) {
        List<Memory> guarded = new ArrayList<>();
        boolean hasConfined = false;
        boolean hasReadOnly = false;
        for (Memory part : parts) {
            if (!part.needsNoChecks) {
                guarded.add(part);
                hasConfined |= part.isConfined;
                hasReadOnly |= part.isReadOnly;
                heap = heap == null ? part.heap : heap;
            }
        }
        this.origin = parts;
        this.start = 0;
        this.guard = null;
        this.scope = null;
        this.needsNoChecks = guarded.isEmpty();
        this.guardedParts = needsNoChecks ? null : guarded.toArray(new Memory[0]);
        this.isConfined = hasConfined;
        this.isReadOnly = hasReadOnly;
    }

    /** Tells whether another rank in this JVM allocated it. */
    public final boolean isForeignTo(SharedHeap own) {
        return heap != null && !heap.equals(own);
    }

    /** Copies between ranges that are the same or do not overlap. */
    public static void copy(Memory from, long fromOffset, Memory to, long toOffset, long bytes) {
        if (from instanceof ContiguousMemory flatFrom && to instanceof ContiguousMemory flatTo) {
            flatFrom.copyTo(fromOffset, flatTo, toOffset, bytes);
        } else if (from instanceof ContiguousMemory flatFrom) {
            to.write(toOffset, flatFrom, fromOffset, bytes);
        } else {
            from.read(fromOffset, to, toOffset, bytes);
        }
    }

    public void copyToAddress(long offset, long address, long bytes) {
        read(offset, ContiguousMemory.ADDRESSES, address, bytes);
    }

    public void copyFromAddress(long address, long offset, long bytes) {
        write(offset, ContiguousMemory.ADDRESSES, address, bytes);
    }

    abstract void read(long offset, Memory to, long toOffset, long bytes);

    abstract void write(long offset, ContiguousMemory from, long fromOffset, long bytes);

    /** Packs runs, as a {@link Dataloop.Visitor} gets them, to consecutive addresses, or unpacks them from there. */
    void moveRuns(boolean packs, long offset, long runBytes, long stride, long count, long packed) {
        for (long i = 0; i < count; i++) {
            if (packs) {
                copy(this, offset + i * stride, ContiguousMemory.ADDRESSES, packed + i * runBytes, runBytes);
            } else {
                copy(ContiguousMemory.ADDRESSES, packed + i * runBytes, this, offset + i * stride, runBytes);
            }
        }
    }

    /** Returns the address of a byte if jmpi controls this memory's lifetime, else {@link #NO_ADDRESS}. */
    public long address(long offset) {
        return NO_ADDRESS;
    }

    /** As {@link #address}, also for native memory that the user may free: see {@link #closableSegment}. */
    public long nativeAddress(long offset) {
        return NO_ADDRESS;
    }

    /** For memory with a {@link #nativeAddress}: its segment, or null if nothing can free it while it is reachable. */
    public @Nullable MemorySegment closableSegment() {
        return null;
    }

    /**
     * Returns the writable array of numbers in which the memory lies whole, from its {@link #position} 0 on, or null.
     */
    public @Nullable Object pinnableArray() {
        return null;
    }

    /** Returns null unless a device may use the memory's {@link #position}s as addresses while it is retained. */
    public @Nullable Lifetime lifetime() {
        return null;
    }

    /** Returns the length of memory that has a {@link #lifetime}. */
    public long capacityBytes() {
        return 0;
    }

    /** Keeps shared-heap memory from being reused, even if the user closes it, until {@link #release}. */
    public void retain() {}

    public void release() {}

    /**
     * Adds 1 or -1 to the count of copies that run outside an MPI call, which keeps shared-heap memory from being
     * reused. Any thread may call it, and must check {@link #isOpen} after adding 1.
     */
    public void countCopiers(int change) {}

    public final boolean isOpen() {
        return scope == null ? guardedParts == null || areOpen(guardedParts) : scope.isAlive();
    }

    /** Tells whether the memory is open and writable, and neither confined nor another rank's. */
    @SuppressWarnings("ReferenceEquality")
    public final boolean isOpenToAllThreadsOf(SharedHeap own) {
        return !isConfined
                && !isReadOnly
                && (heap == null || heap == own)
                && (scope == null ? isOpen() : scope.isAlive());
    }

    /** Checks that the calling thread can use the memory now. Error messages call the memory {@code name}. */
    public final void checkAccess(boolean writes, String name) {
        if (!isOpen()) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is closed");
        }
        for (int i = 0; guardedParts != null && i < guardedParts.length; i++) {
            guardedParts[i].checkAccess(writes, name);
        }
        if (isConfined && guard != null && !guard.isAccessibleBy(Thread.currentThread())) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is confined to another thread");
        }
        if (writes && isReadOnly) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is read-only, but the call writes to it");
        }
    }

    /** Tells whether the memory is allocated and open, so that a copy into it cannot fail while it is retained. */
    public boolean isOpenAtAddress() {
        return false;
    }

    public final boolean isConfined() {
        return isConfined;
    }

    public final boolean isOnJavaHeap() {
        return origin instanceof Memory base ? base.isOnJavaHeap() : origin != null;
    }

    public final boolean isReadOnly() {
        return isReadOnly;
    }

    /** Tells whether {@link #position}s in the two memories can be compared. */
    @SuppressWarnings("ReferenceEquality")
    public boolean sharesOriginWith(Memory other) {
        return origin == other.origin;
    }

    public final long position(long offset) {
        return start + offset;
    }

    /** Returns the array that holds the bytes, some other object if no array can be written, or null. */
    public final @Nullable Object origin() {
        return origin;
    }

    /** Tells whether this memory or a part of it is a noncontiguous view, which cannot be viewed as another type. */
    public boolean hasGaps() {
        return false;
    }

    private static boolean areOpen(Memory[] parts) {
        for (Memory part : parts) {
            if (!part.isOpen()) {
                return false;
            }
        }
        return true;
    }

    static @Nullable Object originOf(MemorySegment segment) {
        return segment.isNative() ? null : segment.heapBase().orElse(segment);
    }
}
