package jmpi.internal.base.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A block of the shared heap that a user holds. It is reused only once the user has let go of it, by closing it or
 * dropping every view, and no transfer still needs it.
 *
 * <p>Every view of the block refers to one scope, so the scope stands for the block's lifetime.
 */
final class Allocation extends PhantomReference<MemorySegment.Scope> {
    /**
     * The allocations of all ranks in the JVM. It is static because a buffer is made from a segment with no rank at
     * hand, and weak so that dropped blocks can be collected.
     */
    private static final Map<MemorySegment.Scope, Allocation> BY_SCOPE =
            Collections.synchronizedMap(new WeakHashMap<>());

    final Lifetime lifetime = new Lifetime();

    /** The scope again, as a weak reference, because a phantom reference's {@code get} always returns null. */
    final WeakReference<MemorySegment.Scope> scope;

    /** How many threads are copying from or to the block outside an MPI call. Freeing is put off until they finish. */
    final AtomicInteger copiers = new AtomicInteger();

    final SharedHeap heap;
    private final long address;
    private final long bytes;
    private int holders = 1;

    /** Starts with one holder, the user. */
    Allocation(SharedHeap heap, MemorySegment segment, ReferenceQueue<MemorySegment.Scope> abandoned) {
        super(segment.scope(), abandoned);
        this.scope = new WeakReference<>(segment.scope());
        this.heap = heap;
        this.address = segment.address();
        this.bytes = segment.byteSize();
        BY_SCOPE.put(segment.scope(), this);
    }

    /** Returns the allocation that {@code segment} is a view of, if any. */
    static @Nullable Allocation behind(MemorySegment segment) {
        Allocation allocation = BY_SCOPE.get(segment.scope());
        return allocation != null
                        && segment.address() >= allocation.address
                        && segment.address() + segment.byteSize() <= allocation.address + allocation.bytes
                ? allocation
                : null;
    }

    void retain() {
        holders++;
    }

    void release() {
        if (--holders == 0) {
            lifetime.end();
            heap.free(address, bytes);
        }
    }
}
