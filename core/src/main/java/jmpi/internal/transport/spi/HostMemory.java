package jmpi.internal.transport.spi;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import org.jspecify.annotations.Nullable;

/**
 * The shared heaps of the ranks on this host. Each process maps them at different addresses, so ranks tell each other
 * <em>locations</em>: offsets from the start of the owner's heap.
 */
public interface HostMemory {
    /** The location of memory that is not in this rank's heap. */
    long NOT_SHARED = -1;

    /** This rank's allocator. */
    SharedHeap heap();

    /** Tells whether this rank and {@code peer} map each other's heaps. */
    boolean isSharedWith(int peer);

    /** Returns where a byte of {@code memory} lies in this rank's heap, or {@link #NOT_SHARED}. */
    long locate(Memory memory, long offset);

    /** Returns this process's address for a location in a peer's heap. */
    long address(int peer, long location);

    /** Wakes a peer if it sleeps. It follows the store that the peer waits for, and needs no fence in between. */
    void wake(int peer);

    /**
     * Returns the address of an int that is 0 while a peer needs no {@link #wake}, or 0 if there is none. It lasts as
     * long as the peer's heap.
     */
    default long asleepWord(int peer) {
        return 0;
    }

    /** Keeps a peer's heap mapped, even after {@link Transport#release}, until as many {@link #releaseHeap}s. */
    default void retainHeap(int peer) {}

    default void releaseHeap(int peer) {}

    /** Returns null unless the kernel lets all of this job's ranks on this host reach each other's memory. */
    default @Nullable CrossMemory crossMemory() {
        return null;
    }
}
