package jmpi.internal.engine.p2p;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The transfers that wait for room in the transport to one peer, or for their last packet to leave. */
final class SendQueue {
    final int peer;

    /** Transfers whose last packet the transport has accepted but not yet sent. They do not block later packets. */
    final ArrayDeque<Transfer> leaving = new ArrayDeque<>(1);

    /** Whether this queue is in the list that {@link PacketSender#flush} works through. */
    boolean isListed;

    private @Nullable Transfer first;
    private @Nullable Transfer last;

    SendQueue(int peer) {
        this.peer = peer;
    }

    @Nullable
    Transfer first() {
        return first;
    }

    void addLast(Transfer transfer) {
        transfer.isQueued = true;
        if (last == null) {
            first = transfer;
        } else {
            last.nextInQueue = transfer;
        }
        last = transfer;
    }

    void addFirst(Transfer transfer) {
        transfer.isQueued = true;
        transfer.nextInQueue = first;
        first = transfer;
        last = last == null ? transfer : last;
    }

    void removeFirst() {
        Transfer removed = requireNonNull(first);
        first = removed.nextInQueue;
        last = first == null ? null : last;
        removed.nextInQueue = null;
        removed.isQueued = false;
    }
}
