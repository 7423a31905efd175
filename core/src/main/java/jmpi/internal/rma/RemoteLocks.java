package jmpi.internal.rma;

import java.util.ArrayDeque;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Takes and releases this rank's window lock for the ranks of other hosts. */
final class RemoteLocks {
    private static final class Claim {
        final int rank;
        final long ticket;
        final boolean exclusive;

        /** Null once it has run. */
        @Nullable
        Runnable onGranted;

        boolean overtakes;

        Claim(int rank, long ticket, boolean exclusive, Runnable onGranted) {
            this.rank = rank;
            this.ticket = ticket;
            this.exclusive = exclusive;
            this.onGranted = onGranted;
        }

        void grant() {
            if (onGranted != null) {
                onGranted.run();
                onGranted = null;
            }
        }
    }

    private final Party party;
    private final Control control;
    private final ArrayDeque<Claim> queue = new ArrayDeque<>();

    /** The ranks whose shared lock rests on no ticket. */
    private final BitSet overtakers = new BitSet();

    RemoteLocks(Party party, Control control) {
        this.party = party;
        this.control = control;
    }

    void lock(int rank, boolean exclusive, Runnable onGranted) {
        control.addWaiters(true, 1);
        queue.addLast(new Claim(rank, control.takeTicket(exclusive), exclusive, onGranted));
        admit();
    }

    /** Does nothing if the rank's lock has been granted meanwhile. */
    void overtake(int rank) {
        for (Claim claim : queue) {
            if (claim.rank == rank && !claim.overtakes) {
                claim.overtakes = true;
                overtakers.set(rank);
                control.addOvertakers(1);
            }
        }
        admit();
    }

    void unlock(int rank, boolean exclusive) {
        if (overtakers.get(rank)) {
            overtakers.clear(rank);
            control.addOvertakers(-1);
            party.wakeWaiters(control);
        } else {
            party.release(control, exclusive);
        }
        admit();
    }

    /** Grants what can be granted now. */
    void admit() {
        while (queue.peekFirst() instanceof Claim first && control.tryEnter(first.ticket, first.exclusive)) {
            queue.removeFirst();
            control.addWaiters(true, -1);
            first.grant();
            if (first.overtakes) {
                party.release(control, false);
            }
        }
        if (!overtakers.isEmpty() && !control.isHeldByWriter()) {
            queue.stream().filter(claim -> claim.overtakes).forEach(Claim::grant);
        }
    }
}
