package jmpi.internal.engine.progress;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import jmpi.MpiException;
import jmpi.internal.base.errors.FatalErrorHandler;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.RankResources;
import org.jspecify.annotations.Nullable;

/**
 * Shares one engine among threads. A call holds the lock except while it sleeps. A waiter drives the engine itself for
 * as long as nobody else wants it, and then sleeps on a condition, which costs a virtual thread no carrier. Only the
 * {@link ProgressThread} ever sleeps in the transport.
 */
public final class EngineLock {
    /** A spinning virtual thread keeps the others off its carrier. */
    private static final int MAX_VIRTUAL_SPINS = 128;

    /** The idle count after the progress thread found a wait hopeless. The waiter polls once more before it throws. */
    private static final int UNREACHABLE = Integer.MAX_VALUE;

    private static final int TURNS_BEFORE_YIELDING = 64;

    /** A thread that sleeps until its condition is signalled. */
    static final class Sleeper {
        final Thread thread = Thread.currentThread();
        final WaitTarget awaited;
        final Condition condition;
        final boolean hasDeadline;
        boolean isUnreachable;
        private final int peer;

        Sleeper(int peer, WaitTarget awaited, Condition condition, boolean hasDeadline) {
            this.peer = peer;
            this.awaited = awaited;
            this.condition = condition;
            this.hasDeadline = hasDeadline;
        }

        int peer() {
            return peer != Ranks.ANY && awaited instanceof PendingOperation changing ? changing.peer() : peer;
        }
    }

    final ReentrantLock lock = new ReentrantLock();
    final Set<Sleeper> sleepers = new LinkedHashSet<>();

    /** Counts calls, and turns in which something moved. */
    long calls;

    long progressEvents;

    /** Signalled on any progress, for waits that have no single operation to signal them, such as a probe. */
    private final Condition anyChange = lock.newCondition();

    private final MessageEngine engine;
    private final FailureDetector failureDetector;
    private final SpinLimits spinLimits;
    private final ProgressThread progressThread;
    private final Yielder yielder = new Yielder();

    private @Nullable Thread closer;
    private int entered;
    private @Nullable RankResources closing;

    EngineLock(
            MessageEngine engine,
            Transports transports,
            FailureDetector failureDetector,
            SpinLimits spinLimits,
            StallProbe stallProbe,
            FatalErrorHandler fatal) {
        this.engine = engine;
        this.failureDetector = failureDetector;
        this.spinLimits = spinLimits;
        this.progressThread = new ProgressThread(this, engine, transports, failureDetector, stallProbe, fatal);
        engine.onProgress = this::onProgress;
        engine.faults.onFault = this::wakeSleepers;
    }

    public void enter() {
        lock.lock();
        calls++;
        entered++;
    }

    public void leave() {
        progressThread.onLeave();
        if (--entered == 0 && closing instanceof RankResources resources) {
            closing = null;
            resources.close();
        }
        lock.unlock();
    }

    /** Closes the rank's resources when no call is left, asleep or awake. The caller has entered. */
    public void afterLastLeave(RankResources resources) {
        closing = resources;
    }

    /** Keeps transfers advancing between calls. */
    public void startProgress() {
        progressThread.runAlways();
    }

    /** Keeps transfers advancing between calls for as long as a condition is false. */
    public void progressUntil(BooleanSupplier condition) {
        progressThread.runUntil(condition);
    }

    /** Makes every waiting call throw, except on the thread that has called {@link #takeOverClosing}. */
    public void failWaiters() {
        engine.isClosed = true;
        wakeSleepers();
    }

    /** Makes every call that waits look again. */
    public void wakeSleepers() {
        sleepers.forEach(sleeper -> sleeper.condition.signalAll());
    }

    /** Makes the calling thread the one that finishes the closing. */
    public void takeOverClosing() {
        closer = Thread.currentThread();
    }

    public void stopProgress() {
        progressThread.stop();
    }

    private void onProgress() {
        progressEvents++;
        wakePollers();
    }

    void wakePollers() {
        anyChange.signalAll();
    }

    /** Follows a turn in which something moved. A flood must not keep the lock from other threads. */
    int afterProgress() {
        if (progressEvents % TURNS_BEFORE_YIELDING == 0 && lock.hasQueuedThreads()) {
            yieldLock();
            checkRunning();
        }
        return 0;
    }

    /** Yields after an empty poll, because the awaited thread may need this thread's lock, core or carrier. */
    void afterEmptyPoll() {
        if (!spinLimits.hasOwnCore()
                || lock.hasQueuedThreads()
                || Thread.currentThread().isVirtual()) {
            yieldLock();
            checkRunning();
        }
    }

    void yieldLock() {
        int holds = lock.getHoldCount();
        for (int i = 0; i < holds; i++) {
            lock.unlock();
        }
        Yielder.letOthersRun();
        for (int i = 0; i < holds; i++) {
            lock.lock();
        }
    }

    /**
     * As {@link IdleStrategy#pause}.
     *
     * @param only the one operation whose completion ends the wait, if there is such
     */
    int pause(int idle, int peer, WaitTarget awaited, @Nullable PendingOperation only, long maxSleepNs) {
        if (idle == UNREACHABLE) {
            failureDetector.check(peer, awaited);
        }
        int awake = Thread.currentThread().isVirtual()
                ? Math.min(spinLimits.spins(), MAX_VIRTUAL_SPINS)
                : spinLimits.spins() + spinLimits.yields();
        if (idle < awake && !lock.hasQueuedThreads()) {
            if (idle < spinLimits.spins()) {
                Thread.onSpinWait();
            } else if (!yielder.tryYield()) {
                return awake;
            }
            return idle + 1;
        }
        Sleeper sleeper = new Sleeper(peer, awaited, conditionOf(only), maxSleepNs != Long.MAX_VALUE);
        sleepers.add(sleeper);
        try {
            progressThread.onSleeper(idle <= awake);
            sleep(sleeper, maxSleepNs);
        } finally {
            sleepers.remove(sleeper);
        }
        checkRunning();
        return sleeper.isUnreachable ? UNREACHABLE : awake + 1;
    }

    private Condition conditionOf(@Nullable PendingOperation only) {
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
        if (engine.isClosed && !Thread.currentThread().equals(closer)) {
            throw new MpiException(MpiException.Reason.STATE, "Mpi was closed while this call was waiting");
        }
    }
}
