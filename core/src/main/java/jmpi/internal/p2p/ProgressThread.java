package jmpi.internal.p2p;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import jmpi.internal.links.Links;
import jmpi.internal.spi.FatalErrors;
import org.jspecify.annotations.Nullable;

/**
 * Drives the engine while other threads sleep on it, or all the time if the user asks. It also watches the sleepers'
 * peers, and speaks for them in stall reports. Its state is guarded by the engine's lock.
 */
final class ProgressThread implements Runnable {
    /** While the program keeps calling, it naps instead of arming, so that senders need not wake it. */
    private static final long MIN_NAP_NS = 50_000;

    private static final long MAX_NAP_NS = 400_000;
    private static final int NAPS_BEFORE_INSISTING = 8;
    private static final int TURNS_PER_ROUND = 64;

    /** A process that uses more than this share of a core has a thread at work, and so is not stalled. */
    private static final int BUSY_SHARE = 10;

    /** Whom a sleeper waits for. A communicator's sleepers share one array, so its identity serves. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Sources(
            int peer, int @Nullable [] candidates, @Nullable Awaited collective) {}

    private final Threads threads;
    private final Engine engine;
    private final Links links;
    private final Liveness liveness;
    private final Lookout lookout;
    private final FatalErrors fatal;
    private final Condition changed;
    private @Nullable Thread thread;
    private boolean always;
    private BooleanSupplier mayRest = () -> true;
    private boolean stopping;
    private boolean asleepInTransport;
    private long napNs = MIN_NAP_NS;
    private long seenCalls;
    private long seenEvents;
    private long quietSinceNs;
    private long lastWatchNs = System.nanoTime();
    private long lastCpuNs;

    ProgressThread(Threads threads, Engine engine, Links links, Liveness liveness, Lookout lookout, FatalErrors fatal) {
        this.fatal = fatal;
        this.threads = threads;
        this.engine = engine;
        this.links = links;
        this.liveness = liveness;
        this.lookout = lookout;
        this.changed = threads.lock.newCondition();
    }

    void runAlways() {
        always = true;
        start();
    }

    void runUntil(BooleanSupplier condition) {
        mayRest = condition;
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
            napNs = MIN_NAP_NS;
            LockSupport.unpark(thread);
        }
    }

    /** A packet ends a sleep in the transport, but work that a call leaves behind does not. */
    void onLeave() {
        if (asleepInTransport && (engine.hasWork() || links.placement().spansHosts())) {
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
                if (always || !mayRest.getAsBoolean() || !threads.sleepers.isEmpty()) {
                    round();
                } else {
                    changed.awaitUninterruptibly();
                }
            }
        } catch (Throwable e) {
            fatal.onFatal(e);
        } finally {
            thread = null;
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
        links.host().wake(links.placement().self());
    }

    private void round() {
        int turns = 0;
        while (turns < TURNS_PER_ROUND && engine.progress()) {
            turns++;
        }
        long now = System.nanoTime();
        if (threads.calls + threads.moves != seenEvents) {
            seenEvents = threads.calls + threads.moves;
            quietSinceNs = now;
        }
        if (now - lastWatchNs >= Liveness.CHECK_PERIOD_NS) {
            watch(now);
        }
        if (turns > 0) {
            napNs = MIN_NAP_NS;
            threads.giveWay();
        } else if (threads.calls != seenCalls) {
            seenCalls = threads.calls;
            threads.wakeLookers();
            nap();
        } else {
            sleepInTransport(now);
        }
    }

    private void nap() {
        long ns = napNs;
        napNs = Math.min(MAX_NAP_NS, 2 * napNs);
        threads.lock.unlock();
        // A thread that holds the lock is driving the engine, and would stop for one that queues.
        for (int naps = 0; naps < NAPS_BEFORE_INSISTING; naps++) {
            LockSupport.parkNanos(ns);
            if (threads.lock.tryLock()) {
                return;
            }
        }
        threads.lock.lock();
    }

    /** The lookers look after the arming, so whatever they miss ends the sleep. */
    private void sleepInTransport(long now) {
        links.transport().arm();
        if (!engine.progress()) {
            threads.wakeLookers();
            asleepInTransport = true;
            links.transport().sleep(Waiter.sleepNs(engine.hasWork(), now - quietSinceNs), threads.lock);
            asleepInTransport = false;
        }
    }

    private void watch(long now) {
        Map<Sources, Boolean> hopeless = new HashMap<>();
        for (Threads.Sleeper sleeper : threads.sleepers) {
            Sources sources = new Sources(
                    sleeper.peer(),
                    sleeper.awaited.candidates(),
                    sleeper.awaited.signature() == 0 ? null : sleeper.awaited);
            if (!sleeper.hasDeadline
                    && hopeless.computeIfAbsent(sources, _ -> liveness.judge(sources.peer, sleeper.awaited) != null)) {
                sleeper.isDoomed = true;
                sleeper.condition.signalAll();
            }
        }
        if (!threads.sleepers.isEmpty()) {
            long cpuNs = ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElse(Duration.ZERO)
                    .toNanos();
            if ((cpuNs - lastCpuNs) * BUSY_SHARE > now - lastWatchNs) {
                quietSinceNs = now;
            }
            lastCpuNs = cpuNs;
            Threads.Sleeper oldest = threads.sleepers.iterator().next();
            lookout.report(now - quietSinceNs, oldest.thread, oldest.peer(), oldest.awaited);
        }
        lastWatchNs = now;
    }
}
