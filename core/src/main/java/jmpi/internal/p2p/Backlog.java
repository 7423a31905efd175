package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The transfers that wait for room in the transport to one peer, or for their last packet to leave. */
final class Backlog {
    final int peer;

    /** Those whose last packet the transport has taken. They hold up no other. */
    final ArrayDeque<Transfer> leaving = new ArrayDeque<>(1);

    /** Whether the outbox has it among those that it flushes. */
    boolean isListed;

    private @Nullable Transfer first;
    private @Nullable Transfer last;

    Backlog(int peer) {
        this.peer = peer;
    }

    @Nullable
    Transfer first() {
        return first;
    }

    void addLast(Transfer transfer) {
        transfer.isInBacklog = true;
        if (last == null) {
            first = transfer;
        } else {
            last.nextInBacklog = transfer;
        }
        last = transfer;
    }

    void addFirst(Transfer transfer) {
        transfer.isInBacklog = true;
        transfer.nextInBacklog = first;
        first = transfer;
        last = last == null ? transfer : last;
    }

    void removeFirst() {
        Transfer removed = requireNonNull(first);
        first = removed.nextInBacklog;
        last = first == null ? null : last;
        removed.nextInBacklog = null;
        removed.isInBacklog = false;
    }
}
