package jmpi.internal.services.rma;

import java.util.ArrayDeque;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.progress.ProgressEngine;

/**
 * One rank's hold on a window's {@link GlobalLock}. All of the rank's exclusive locks share a single hold.
 *
 * <p>Rank 0 may leave the job while others still lock, and other hosts then cannot reach its lock. So every rank has a
 * global lock of its own, which it takes first, at no cost. Once rank 0 has left, a rank takes the global locks of all
 * remaining ranks, and so conflicts with every holder of the other kind.
 */
final class GlobalLockClient {
    private static final long MIN_PAUSE_NS = 20_000;
    private static final long MAX_PAUSE_NS = 20_000_000;

    private record Hold(WindowTarget owner, int generation) {}

    private final WindowTarget[] targets;
    private final WindowTarget own;
    private final WindowContext window;
    private final ProgressEngine progress;
    private final boolean spansHosts;
    private final ArrayDeque<Hold> holds = new ArrayDeque<>();

    private int users;

    /** Whether a thread is taking or releasing the holds. */
    private boolean isChanging;

    private boolean hasRankZeroLeft;

    GlobalLockClient(WindowTarget[] targets) {
        this.targets = targets;
        this.window = targets[0].window;
        this.own = targets[window.context().rank()];
        this.progress = window.progress();
        this.spansHosts = Stream.of(targets).anyMatch(target -> target.lock == null);
    }

    /** Several threads may be here at once, for exclusive locks. */
    void acquire(boolean exclusive) {
        progress.engine.effects++;
        for (int idle = 0; isChanging; ) {
            idle = progress.progressOrPause(idle, Ranks.ANY, window.context());
        }
        if (users == 0) {
            isChanging = true;
            try {
                takeHolds(exclusive);
            } catch (MpiException e) {
                releaseHolds();
                throw e;
            } finally {
                endChange();
            }
        }
        users++;
    }

    void release() {
        progress.engine.effects++;
        if (--users == 0) {
            isChanging = true;
            try {
                releaseHolds();
            } finally {
                endChange();
            }
        }
    }

    private void endChange() {
        isChanging = false;
        progress.engine.noteProgress();
    }

    private void takeHolds(boolean exclusive) {
        if (!hasRankZeroLeft) {
            if (spansHosts && own.rank != 0) {
                take(own, exclusive);
            }
            if (takeUnlessLeft(targets[0], exclusive)) {
                return;
            }
            hasRankZeroLeft = true;
            // Release this rank's own lock first: all ranks must take the locks in rank order, or they could deadlock.
            releaseHolds();
        }
        for (WindowTarget owner : targets) {
            if (!progress.hasFailed(owner.peer)) {
                var _ = takeUnlessLeft(owner, exclusive);
            }
        }
        // A skipped rank may have died and not just left, which must fail this call.
        progress.checkFaults(window.context());
    }

    private boolean takeUnlessLeft(WindowTarget owner, boolean exclusive) {
        try {
            take(owner, exclusive);
            return true;
        } catch (MpiException e) {
            if (e.reason() == MpiException.Reason.UNREACHABLE && spansHosts && progress.hasFailed(owner.peer)) {
                return false;
            }
            throw e;
        }
    }

    private void take(WindowTarget owner, boolean exclusive) {
        int answer = request(owner, exclusive, 0);
        long startNs = answer == GlobalLock.REFUSED ? System.nanoTime() : 0;
        for (long refusedNs = 0; answer == GlobalLock.REFUSED; answer = request(owner, exclusive, refusedNs)) {
            CompoundOperation pause = new CompoundOperation(window.context().context(), Ranks.ANY);
            progress.awaitAtMost(pause, Math.clamp(refusedNs / 2, MIN_PAUSE_NS, MAX_PAUSE_NS));
            progress.checkFaults(window.context());
            refusedNs = System.nanoTime() - startNs;
        }
        holds.push(new Hold(owner, answer));
    }

    /** Requests the lock, and waits if queued. Returns the generation, or {@link GlobalLock#REFUSED}. */
    private int request(WindowTarget owner, boolean exclusive, long refusedNs) {
        if (owner.lock == null) {
            return (int) owner.awaitLock(
                    exclusive ? RmaRequest.Kind.LOCK_GLOBAL_EXCLUSIVE : RmaRequest.Kind.LOCK_GLOBAL_SHARED, refusedNs);
        }
        GlobalLock lock = owner.lock.globalLock();
        int answer = lock.request(exclusive, refusedNs);
        if (answer != GlobalLock.QUEUED) {
            return answer;
        }
        // Ranks of other hosts release the lock through its owner's server, so the wait depends on the owner.
        int awaited = spansHosts && owner.rank != own.rank ? owner.peer : Ranks.ANY;
        lock.addWaiters(false, 1);
        for (int idle = 0; !lock.isGranted(exclusive); ) {
            idle = progress.progressOrPause(idle, awaited, window.context());
        }
        lock.addWaiters(false, -1);
        return 0;
    }

    private void releaseHolds() {
        while (!progress.engine.isStopped() && holds.poll() instanceof Hold(WindowTarget owner, int generation)) {
            if (owner.lock == null) {
                tell(owner, RmaRequest.Kind.UNLOCK_GLOBAL, generation);
            } else if (window.release(owner.lock.globalLock(), generation)
                    && owner.lock.globalLock().hasWaiters(true)) {
                tell(owner, RmaRequest.Kind.RETRY_LOCK, 0);
            }
        }
    }

    private void tell(WindowTarget owner, RmaRequest.Kind kind, int generation) {
        try {
            owner.tell(kind, generation);
        } catch (MpiException e) {
            if (!progress.hasFailed(owner.peer)) {
                throw e;
            }
        }
    }
}
