package jmpi.internal.rma;

import java.util.ArrayDeque;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Takes and releases this rank's window lock for the ranks of other hosts. */
final class RemoteLocks {
    private static final class LockRequest {
        final int rank;
        final long ticket;
        final boolean exclusive;

        /** Null once it has run. */
        @Nullable
        Runnable onGranted;

        boolean overtakes;

        LockRequest(int rank, long ticket, boolean exclusive, Runnable onGranted) {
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

    private final WindowContext window;
    private final WindowLock lock;
    private final ArrayDeque<LockRequest> queue = new ArrayDeque<>();

    /** The ranks whose shared lock rests on no ticket. */
    private final BitSet overtakers = new BitSet();

    RemoteLocks(WindowContext window, WindowLock lock) {
        this.window = window;
        this.lock = lock;
    }

    void lock(int rank, boolean exclusive, Runnable onGranted) {
        lock.addWaiters(true, 1);
        queue.addLast(new LockRequest(rank, lock.takeTicket(exclusive), exclusive, onGranted));
        grantWaiting();
    }

    /** Does nothing if the rank's lock has been granted meanwhile. */
    void overtake(int rank) {
        for (LockRequest request : queue) {
            if (request.rank == rank && !request.overtakes) {
                request.overtakes = true;
                overtakers.set(rank);
                lock.addOvertakers(1);
            }
        }
        grantWaiting();
    }

    void unlock(int rank, boolean exclusive) {
        if (overtakers.get(rank)) {
            overtakers.clear(rank);
            lock.addOvertakers(-1);
            window.wakeWaiters(lock);
        } else {
            window.release(lock, exclusive);
        }
        grantWaiting();
    }

    /** Grants what can be granted now. */
    void grantWaiting() {
        while (queue.peekFirst() instanceof LockRequest first && lock.tryEnter(first.ticket, first.exclusive)) {
            queue.removeFirst();
            lock.addWaiters(true, -1);
            first.grant();
            if (first.overtakes) {
                window.release(lock, false);
            }
        }
        if (!overtakers.isEmpty() && !lock.isHeldByWriter()) {
            queue.stream().filter(request -> request.overtakes).forEach(LockRequest::grant);
        }
    }
}
