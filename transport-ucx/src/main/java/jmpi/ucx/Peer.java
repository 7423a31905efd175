package jmpi.ucx;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rank that this one has sent to or heard from. */
final class Peer {
    static final long NONE = 0;

    final int rank;
    long endpoint = NONE;
    int framesSent;
    int framesReceived;

    /** The one frame that UCX has not yet taken, and its request. */
    long pendingFrame = NONE;

    long pendingRequest;

    /** Whether it has been sent a packet or has sent one, and so must confirm this rank's leaving. */
    boolean isPartner;

    boolean owedGoodbye;
    boolean toldGoodbye;
    boolean saidGoodbye;

    /** Why it cannot be reached, if it cannot. */
    @Nullable
    String failure;

    /** Frames that overtook an earlier one, by number. */
    @Nullable
    Map<Integer, MemorySegment> early;

    Peer(int rank) {
        this.rank = rank;
    }

    void lose(String cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    boolean takesFrames() {
        return failure == null && !toldGoodbye;
    }
}
