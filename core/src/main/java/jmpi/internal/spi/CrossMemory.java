package jmpi.internal.spi;

import jmpi.internal.memory.Memory;

/** Cross-memory attach: the kernel copies between the native memories of two processes on one host. */
public interface CrossMemory {
    /**
     * Copies between local memory that has a {@link Memory#nativeAddress} and an address of the peer's, and tells
     * whether all of it was copied.
     *
     * @throws IllegalStateException if the local memory was closed
     */
    boolean copy(boolean writes, int peer, long remoteAddress, Memory local, long offset, long bytes);

    /** Says that the program has its send buffers back, complete or not. A peer's read that ends later then fails. */
    void withdraw();
}
