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

    /** Makes peers' reads of this rank's memory fail from now on, since the program may reuse its send buffers. */
    void withdraw();
}
