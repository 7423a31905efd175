package jmpi.ucx;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rank that this one has sent to or heard from. */
final class UcxPeer {
    static final long NONE = 0;

    final int rank;

    /** This rank's number in the peer's process table. */
    int ownNumber;

    /** Null for a rank of this job, whose address the launcher has. */
    @Nullable
    String address;

    long endpoint = NONE;
    int framesSent;

    /** When the last probe frame was sent to check that the peer is alive. */
    long lastProbeNs = System.nanoTime();

    int framesReceived;

    /** The one frame that UCX has not yet taken, and its request. */
    long pendingFrame = NONE;

    long pendingRequest;
    int pendingBytes;

    /** The frame in which short packets are gathered, which goes after the pending one, and its length so far. */
    long batch = NONE;

    int batchBytes;

    /** How many packets were sent to the peer in the burst numbered {@link #burst}. */
    int burstPackets;

    long burst;

    /** Whether the peer is in {@link FrameSender}'s list of peers with unsent frames. */
    boolean isWaiting;

    /** Whether it has been sent a packet or has sent one, and so must confirm this rank's leaving. */
    boolean hasExchangedPackets;

    /** Whether a packet has come from it. */
    boolean hasSentPackets;

    boolean owesDisconnect;
    boolean sentDisconnect;
    boolean receivedDisconnect;

    /** Why it cannot be reached, if it cannot. */
    @Nullable
    String failure;

    /** Whether {@link #failure} is due to this process's limit on open files. */
    boolean isLostToLimit;

    /** Its {@code ulimit -n}, if that may be too low for the job, else 0. */
    long lowFileLimit;

    /** Frames that overtook an earlier one or came in the background, by number. */
    @Nullable
    Map<Integer, MemorySegment> early;

    UcxPeer(int rank, int ownNumber) {
        this.ownNumber = ownNumber;
        this.rank = rank;
    }

    void markFailed(String cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    boolean hasUnsentFrames() {
        return pendingFrame != NONE || batch != NONE;
    }

    boolean takesFrames() {
        return failure == null && !sentDisconnect;
    }
}
