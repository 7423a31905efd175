package jmpi.shm;

import jmpi.ffi.RawMemory;
import jmpi.internal.transport.spi.RankResources;
import org.jspecify.annotations.Nullable;

/** A rank on this host, this one included. */
final class ShmPeer {
    private final long inbox;
    final InboxWriter writer;

    /** Null if the ranks are threads, whose locations are plain addresses. */
    private final @Nullable RankFile file;

    private final @Nullable RankResources resources;

    /** Counts the users of the peer's mapping: the transport until it releases the peer, and each segment or window. */
    private int users = 1;

    /** Once the peer is released, its inbox is not touched. */
    boolean isReleased;

    private long lastClaim;
    private @Nullable LaneWriter endpoint;

    ShmPeer(long inbox, InboxWriter writer, @Nullable RankFile file, @Nullable RankResources resources) {
        this.inbox = inbox;
        this.writer = writer;
        this.file = file;
        this.resources = resources;
    }

    LaneWriter endpoint() {
        if (endpoint == null) {
            endpoint = new LaneWriter(writer);
        }
        return endpoint;
    }

    long inbox() {
        return inbox;
    }

    @Nullable
    RankFile file() {
        return file;
    }

    /** Returns the address of location 0. */
    long heap() {
        return file == null ? 0 : file.heap();
    }

    boolean hasClosed() {
        return !isReleased && RawMemory.getLongAcquire(inbox + Inbox.CLOSED) != 0;
    }

    boolean hasExited() {
        return isReleased || (file != null && file.hasOwnerExited());
    }

    /**
     * Tells whether the peer's last attempt to claim a cell was for this position of this rank's inbox. The claim names
     * this rank by its number at the peer, {@code writer.source}.
     */
    boolean claims(long position) {
        return (isReleased ? lastClaim : RawMemory.getLongVolatile(inbox + Inbox.CLAIM))
                == Inbox.claim(writer.source, position);
    }

    void release() {
        if (!isReleased) {
            lastClaim = RawMemory.getLongVolatile(inbox + Inbox.CLAIM);
            isReleased = true;
            if (resources != null && writer.wakeup instanceof AutoCloseable doorbell) {
                resources.closeNow(doorbell);
            }
            releaseHeap();
        }
    }

    /** Keeps the peer's heap mapped. It does nothing if the heap has already been unmapped. */
    void retainHeap() {
        users += users > 0 ? 1 : 0;
    }

    void releaseHeap() {
        if (users > 0 && --users == 0 && resources != null && file != null) {
            resources.closeNow(file);
        }
    }
}
