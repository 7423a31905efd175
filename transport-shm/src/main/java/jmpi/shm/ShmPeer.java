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

    /** The transport, until it releases the peer, and each segment or window that lies in its heap. */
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
     * Tells whether it has tried to claim a position of this rank's inbox. It knows this rank by the number that it
     * reads.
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

    /** A heap that is gone stays gone. */
    void retainHeap() {
        users += users > 0 ? 1 : 0;
    }

    void releaseHeap() {
        if (users > 0 && --users == 0 && resources != null && file != null) {
            resources.closeNow(file);
        }
    }
}
