package jmpi.internal.transport.spi;

import jmpi.internal.base.memory.Memory;

/** Cross-memory attach: the kernel copies from the memory of another process on this host. */
public interface CrossMemory {
    /**
     * Copies from an address of the peer's into local memory that has a {@link Memory#nativeAddress}, and tells whether
     * all of it was copied.
     *
     * @throws IllegalStateException if the local memory was closed
     */
    boolean read(int peer, long remoteAddress, Memory local, long offset, long bytes);

    /** Says that the program has its send buffers back, complete or not. A peer's read that ends later then fails. */
    void withdraw();
}
