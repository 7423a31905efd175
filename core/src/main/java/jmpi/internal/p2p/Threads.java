package jmpi.internal.p2p;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import jmpi.MpiException;
import jmpi.internal.links.Links;
import jmpi.internal.spi.ExitWork;
import jmpi.internal.spi.FatalErrors;
import org.jspecify.annotations.Nullable;

/**
 * Shares one engine among threads. A call holds the lock except while it sleeps. A waiter drives the engine itself for
 * as long as nobody else wants it, and then sleeps on a condition, which costs a virtual thread no carrier. Only the
 * {@link ProgressThread} ever sleeps in the transport.
 */
public final class Threads {
    /** A spinning virtual thread keeps the others off its carrier. */
    private static final int MAX_VIRTUAL_SPINS = 128;

    /** The idle count of a waiter that has been told to take a last look. */
    private static final int DOOMED = Integer.MAX_VALUE;

    private static final int TURNS_BEFORE_GIVING_WAY = 64;

    /** A thread that sleeps until its condition is signalled. */
    static final class Sleeper {
        final Thread thread = Thread.currentThread();
        final Awaited awaited;
        final Condition condition;
        final boolean hasDeadline;
        boolean isDoomed;
        private final int peer;

        Sleeper(int peer, Awaited awaited, Condition condition, boolean hasDeadline) {
            this.peer = peer;
            this.awaited = awaited;
            this.condition = condition;
            this.hasDeadline = hasDeadline;
        }

        int peer() {
            return peer != Engine.ANY && awaited instanceof Activity changing ? changing.peer() : peer;
        }
    }

    final ReentrantLock lock = new ReentrantLock();
    final Set<Sleeper> sleepers = new LinkedHashSet<>();

    /** Counts calls, and turns in which something moved. */
    long calls;

    long moves;

    /** For waits on anything but a single activity, such as a probe or a board; their threads look for themselves. */
    private final Condition anyChange = lock.newCondition();

    private final Liveness liveness;
    private final Patience patience;
    private final ProgressThread helper;
    private boolean stopped;

    Threads(Engine engine, Links links, Liveness liveness, Patience patience, Lookout lookout, FatalErrors fatal) {
        this.liveness = liveness;
        this.patience = patience;
        this.helper = new ProgressThread(this, engine, links, liveness, lookout, fatal);
    }

    public void enter() {
        lock.lock();
        calls++;
    }

    public void leave() {
        helper.onLeave();
        lock.unlock();
    }

    /** Keeps transfers advancing between calls. */
    public void startProgress() {
        helper.runAlways();
    }

    /** Keeps transfers advancing between calls for as long as a condition is false. */
    void progressUntil(BooleanSupplier condition) {
        helper.runUntil(condition);
    }

    /** Makes every call that waits throw, except that which finishes the closing. */
    public void dismissWaiters() {
        stopped = true;
        sleepers.forEach(sleeper -> sleeper.condition.signalAll());
    }

    boolean isStopped() {
        return stopped;
    }

    public void stopProgress() {
        helper.stop();
    }

    void onMove() {
        moves++;
        wakeLookers();
    }

    void wakeLookers() {
        anyChange.signalAll();
    }

    /** Follows a turn in which something moved. A flood must not keep the lock from other threads. */
    int afterMove() {
        if (moves % TURNS_BEFORE_GIVING_WAY == 0 && lock.hasQueuedThreads()) {
            giveWay();
            checkRunning();
        }
        return 0;
    }

    /** A thread that polls may be keeping the one that it waits for from the lock, the core or the carrier. */
    void afterVainLook() {
        if (!patience.hasOwnCore()
                || lock.hasQueuedThreads()
                || Thread.currentThread().isVirtual()) {
            giveWay();
            checkRunning();
        }
    }

    void giveWay() {
        int holds = lock.getHoldCount();
        for (int i = 0; i < holds; i++) {
            lock.unlock();
        }
        Thread.yield();
        for (int i = 0; i < holds; i++) {
            lock.lock();
        }
    }

    /**
     * As {@link Waiter#pause}.
     *
     * @param only the one activity whose completion ends the wait, if there is such
     */
    int pause(int idle, int peer, Awaited awaited, @Nullable Activity only, long maxSleepNs) {
        if (idle == DOOMED) {
            liveness.check(peer, awaited);
        }
        int awake = Thread.currentThread().isVirtual()
                ? Math.min(patience.spins(), MAX_VIRTUAL_SPINS)
                : patience.spins() + patience.yields();
        if (idle < awake && !lock.hasQueuedThreads()) {
            if (idle < patience.spins()) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
            return idle + 1;
        }
        Sleeper sleeper = new Sleeper(peer, awaited, conditionOf(only), maxSleepNs != Long.MAX_VALUE);
        sleepers.add(sleeper);
        try {
            helper.onSleeper(idle <= awake);
            sleep(sleeper, maxSleepNs);
        } finally {
            sleepers.remove(sleeper);
        }
        checkRunning();
        return sleeper.isDoomed ? DOOMED : awake + 1;
    }

    private Condition conditionOf(@Nullable Activity only) {
        if (only == null) {
            return anyChange;
        }
        if (only.sleepers == null) {
            only.sleepers = lock.newCondition();
        }
        return only.sleepers;
    }

    @SuppressWarnings("WaitNotInLoop")
    private static void sleep(Sleeper sleeper, long maxSleepNs) {
        if (!sleeper.hasDeadline) {
            sleeper.condition.awaitUninterruptibly();
            return;
        }
        boolean interrupted = Thread.interrupted();
        try {
            long _ = sleeper.condition.awaitNanos(maxSleepNs);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void checkRunning() {
        if (stopped && !(Thread.currentThread() instanceof ExitWork)) {
            throw new MpiException(MpiException.Reason.STATE, "Mpi was closed while this call was waiting");
        }
    }
}
