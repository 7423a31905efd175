package jmpi.shm;

import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/**
 * A rank on this host, this one included.
 *
 * @param file null if the ranks are threads, whose locations are plain addresses
 */
record ShmPeer(long inbox, InboxWriter writer, @Nullable RankFile file) {
    /** Returns the address of location 0. */
    long heap() {
        return file == null ? 0 : file.heap();
    }

    boolean hasClosed() {
        return RawMemory.getLongAcquire(inbox + Inbox.CLOSED) != 0;
    }

    boolean hasExited() {
        return file != null && file.hasOwnerExited();
    }

    boolean claims(long claim) {
        return RawMemory.getLongVolatile(inbox + Inbox.CLAIM) == claim;
    }
}
