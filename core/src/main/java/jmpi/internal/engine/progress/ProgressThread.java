package jmpi.internal.engine.progress;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import jmpi.internal.base.errors.FatalErrorHandler;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.transport.routing.Transports;
import org.jspecify.annotations.Nullable;

/**
 * Drives the engine while other threads sleep on it, or all the time if the user asks. It also checks that the
 * sleepers' peers are alive, and makes the sleepers' stall reports. Its state is guarded by the engine's lock.
 */
final class ProgressThread implements Runnable {
    /** While the program keeps calling, this thread naps without arming a wake-up, so senders need not wake it. */
    private static final long MIN_SLEEP_NS = 50_000;

    private static final long MAX_SLEEP_NS = 400_000;
    private static final int SLEEPS_BEFORE_BLOCKING = 8;
    private static final int TURNS_PER_ROUND = 64;

    /** A process that uses more than this share of a core has a thread at work, and so is not stalled. */
    private static final int BUSY_SHARE = 10;

    /** Whom a sleeper waits for. Arrays compare by identity, which is enough: a communicator has only one. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Sources(
            int peer, int @Nullable [] candidates, @Nullable WaitTarget collective) {}

    private final EngineLock threads;
    private final MessageEngine engine;
    private final Transports transports;
    private final FailureDetector failureDetector;
    private final StallProbe stallProbe;
    private final FatalErrorHandler fatal;
    private final Condition changed;
    private @Nullable Thread thread;
    private boolean always;
    private BooleanSupplier mayStop = () -> true;
    private boolean stopping;
    private boolean asleepInTransport;
    private long backoffNs = MIN_SLEEP_NS;
    private long seenCalls;
    private long seenEvents;
    private long quietSinceNs;
    private long lastWatchNs = System.nanoTime();
    private long lastCpuNs;

    ProgressThread(
            EngineLock threads,
            MessageEngine engine,
            Transports transports,
            FailureDetector failureDetector,
            StallProbe stallProbe,
            FatalErrorHandler fatal) {
        this.fatal = fatal;
        this.threads = threads;
        this.engine = engine;
        this.transports = transports;
        this.failureDetector = failureDetector;
        this.stallProbe = stallProbe;
        this.changed = threads.lock.newCondition();
    }

    void runAlways() {
        always = true;
        start();
    }

    void runUntil(BooleanSupplier condition) {
        mayStop = condition;
        start();
        changed.signalAll();
    }

    /** @param isNew whether the sleeper has been awake until now, and so may have been driving the engine */
    void onSleeper(boolean isNew) {
        start();
        changed.signalAll();
        if (isNew) {
            onLeave();
            seenCalls = threads.calls;
            backoffNs = MIN_SLEEP_NS;
            LockSupport.unpark(thread);
        }
    }

    /** Wakes this thread if a call has left work behind, since no packet would end its sleep in the transport. */
    void onLeave() {
        if (asleepInTransport && (engine.hasWork() || transports.processes().spansHosts())) {
            wake();
        }
    }

    void stop() {
        stopping = true;
        changed.signalAll();
        wake();
        LockSupport.unpark(thread);
        while (thread != null) {
            changed.awaitUninterruptibly();
        }
    }

    @Override
    public void run() {
        threads.lock.lock();
        try {
            while (!stopping) {
                if (always || !mayStop.getAsBoolean() || !threads.sleepers.isEmpty()) {
                    round();
                } else {
                    changed.awaitUninterruptibly();
                }
            }
        } catch (Throwable e) {
            fatal.onFatal(e);
        } finally {
            thread = null;
            threads.wakeSleepers();
            changed.signalAll();
            threads.lock.unlock();
        }
    }

    private void start() {
        if (thread == null && !stopping) {
            thread = Thread.ofPlatform().name("jmpi-progress").daemon().start(this);
        }
    }

    private void wake() {
        asleepInTransport = false;
        transports.host().wake(transports.processes().self());
    }

    private void round() {
        if (transports.processes().isAborted()) {
            threads.wakeSleepers();
            stopping = true;
            return;
        }
        failureDetector.faults().notices.findDeaths();
        int turns = 0;
        while (turns < TURNS_PER_ROUND && engine.progress()) {
            turns++;
        }
        long now = System.nanoTime();
        if (threads.calls + threads.progressEvents != seenEvents) {
            seenEvents = threads.calls + threads.progressEvents;
            quietSinceNs = now;
        }
        if (now - lastWatchNs >= FailureNotices.CHECK_PERIOD_NS) {
            watch(now);
        }
        if (turns > 0) {
            backoffNs = MIN_SLEEP_NS;
            threads.yieldLock();
        } else if (threads.calls != seenCalls) {
            seenCalls = threads.calls;
            threads.wakePollers();
            backOff();
        } else {
            sleepInTransport(now);
        }
    }

    private void backOff() {
        long ns = backoffNs;
        backoffNs = Math.min(MAX_SLEEP_NS, 2 * backoffNs);
        threads.lock.unlock();
        // Avoid queueing for the lock: a waiter that is driving the engine goes to sleep when another thread queues.
        for (int sleeps = 0; sleeps < SLEEPS_BEFORE_BLOCKING; sleeps++) {
            LockSupport.parkNanos(ns);
            if (threads.lock.tryLock()) {
                return;
            }
        }
        threads.lock.lock();
    }

    /** Arms the wake-up before it wakes the waiters to poll, so that any event which they miss ends this sleep. */
    private void sleepInTransport(long now) {
        transports.transport().arm();
        if (!engine.progress()) {
            threads.wakePollers();
            asleepInTransport = true;
            transports
                    .transport()
                    .sleep(IdleStrategy.sleepNs(engine.hasWork(), now - quietSinceNs, failureDetector), threads.lock);
            asleepInTransport = false;
        }
    }

    private void watch(long now) {
        Map<Sources, Boolean> unreachable = new HashMap<>();
        for (EngineLock.Sleeper sleeper : threads.sleepers) {
            Sources sources = new Sources(
                    sleeper.peer(),
                    sleeper.awaited.candidates(),
                    sleeper.awaited.signature() == 0 ? null : sleeper.awaited);
            if (!sleeper.hasDeadline
                    && unreachable.computeIfAbsent(
                            sources, _ -> failureDetector.whyUnreachable(sources.peer, sleeper.awaited) != null)) {
                sleeper.isUnreachable = true;
                sleeper.condition.signalAll();
            }
        }
        if (!threads.sleepers.isEmpty()) {
            long cpuNs = ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElse(Duration.ZERO)
                    .toNanos();
            if ((cpuNs - lastCpuNs) * BUSY_SHARE > now - lastWatchNs
                    && stallProbe.stallListener().ownsProcess()) {
                quietSinceNs = now;
            }
            lastCpuNs = cpuNs;
            EngineLock.Sleeper oldest = threads.sleepers.iterator().next();
            stallProbe.report(quietSinceNs, !oldest.hasDeadline, oldest.thread, oldest.peer(), oldest.awaited);
        }
        lastWatchNs = now;
    }
}
