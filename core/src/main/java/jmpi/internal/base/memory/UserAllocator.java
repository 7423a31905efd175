package jmpi.internal.base.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;

/**
 * Hands out shared-heap memory as checked segments, and takes it back when it is closed or collected.
 *
 * <p>Closing and collecting only queue a block; a thread that may use the runtime frees it, so no block is freed in the
 * middle of a call that uses it.
 */
public final class UserAllocator {
    /**
     * The use at which the first garbage collection is requested; later ones follow when use has doubled. Dropped
     * buffers take too little Java heap to trigger one.
     */
    private static final long FIRST_COLLECTION_BYTES = 1L << 30;

    private final SharedHeap heap;
    private final Set<Allocation> held = new HashSet<>();
    private final ReferenceQueue<MemorySegment.Scope> abandoned = new ReferenceQueue<>();
    private final List<Allocation> closedInMidCopy = new ArrayList<>();
    private long nextCollectionBytes = FIRST_COLLECTION_BYTES;

    /** A user's block, and the means to give it back. */
    public final class Lease {
        private final Arena arena = Arena.ofShared();
        private final MemorySegment segment;
        private final Allocation allocation;

        private Lease(long address, long bytes) {
            segment = RawMemory.view(address, bytes, arena);
            allocation = new Allocation(heap, segment, abandoned);
            held.add(allocation);
        }

        public MemorySegment segment() {
            return segment;
        }

        /** Invalidates every view. Any thread may call it, any number of times. */
        public synchronized void close() {
            if (arena.scope().isAlive()) {
                arena.close();
                allocation.enqueue();
            }
        }
    }

    public UserAllocator(SharedHeap heap) {
        this.heap = heap;
    }

    public Lease allocate(long bytes) {
        reclaim();
        if (bytes <= heap.limitBytes() && heap.usedBytes() > nextCollectionBytes) {
            collect();
        }
        long address = heap.allocate(bytes);
        if (address == SharedHeap.FULL && bytes <= heap.limitBytes()) {
            collect();
            address = heap.allocate(bytes);
        }
        if (address == SharedHeap.FULL) {
            throw new MpiException(
                    MpiException.Reason.NO_MEMORY,
                    "cannot allocate %d bytes: this rank uses %d of its %d bytes of shared heap; close buffers that are no longer needed, or raise JMPI_MAX_SHARED"
                            .formatted(bytes, heap.usedBytes(), heap.limitBytes()));
        }
        return new Lease(address, bytes);
    }

    /** Collects, then frees the blocks whose scope the collection cleared, without waiting for them to be queued. */
    private void collect() {
        System.gc();
        for (Allocation allocation : List.copyOf(held)) {
            if (allocation.refersTo(null)) {
                release(allocation);
            }
        }
        nextCollectionBytes = Math.max(FIRST_COLLECTION_BYTES, 2 * heap.usedBytes());
    }

    /** Frees the blocks that have been closed or collected. */
    public void reclaim() {
        for (int i = closedInMidCopy.size() - 1; i >= 0; i--) {
            release(closedInMidCopy.remove(i));
        }
        for (Reference<?> next = abandoned.poll(); next != null; next = abandoned.poll()) {
            release((Allocation) next);
        }
    }

    private void release(Allocation allocation) {
        if (allocation.copiers.get() > 0) {
            closedInMidCopy.add(allocation);
        } else if (held.remove(allocation)) {
            allocation.release();
        }
    }

    /** Returns the scopes of the blocks that the program can still reach. */
    public List<MemorySegment.Scope> liveScopes() {
        reclaim();
        List<MemorySegment.Scope> live = new ArrayList<>();
        for (Allocation allocation : held) {
            if (allocation.scope.get() instanceof MemorySegment.Scope scope) {
                live.add(scope);
            }
        }
        return live;
    }
}
