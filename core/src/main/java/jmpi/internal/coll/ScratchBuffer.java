package jmpi.internal.coll;

import java.lang.foreign.Arena;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import org.jspecify.annotations.Nullable;

/**
 * Temporary memory for one call at a time. It comes from the shared heap while that has room, and is kept if modest.
 */
public final class ScratchBuffer {
    private static final int KEPT_SHARE_OF_HEAP = 8;
    private static final long MAX_KEPT_BYTES = 256 << 20;

    private final SharedHeap heap;
    private final long keptBytes;
    private ContiguousMemory memory = ContiguousMemory.ADDRESSES;
    private long capacityBytes;
    private Lifetime lifetime = new Lifetime();
    /** Holds the memory when the heap had no room. */
    private @Nullable Arena overflow;

    public ScratchBuffer(SharedHeap heap) {
        this.heap = heap;
        this.keptBytes = Math.min(MAX_KEPT_BYTES, heap.limitBytes() / KEPT_SHARE_OF_HEAP);
    }

    /** Returns memory with unknown contents, valid until the next {@code take}, {@link #recycle} or {@link #trim}. */
    public Memory take(long bytes) {
        if (bytes > capacityBytes) {
            free();
            long address = heap.allocate(bytes);
            if (address == SharedHeap.FULL) {
                overflow = Arena.ofShared();
                address = overflow.allocate(bytes, RawMemory.CACHE_LINE_BYTES).address();
            }
            lifetime = new Lifetime();
            memory = ContiguousMemory.at(address, bytes, lifetime);
            capacityBytes = bytes;
        }
        return memory;
    }

    public void recycle() {
        trim(keptBytes);
    }

    /** Gives the memory up for good, because the transfers of a failed call may still touch it. */
    public void abandon() {
        overflow = null;
        capacityBytes = 0;
    }

    /** Frees the memory if there is more than {@code mostBytes} of it. */
    public void trim(long mostBytes) {
        if (capacityBytes > mostBytes) {
            free();
        }
    }

    private void free() {
        if (capacityBytes > 0) {
            lifetime.end();
        }
        if (overflow != null) {
            overflow.close();
        } else if (capacityBytes > 0) {
            heap.free(memory.address(0), capacityBytes);
        }
        abandon();
    }
}
