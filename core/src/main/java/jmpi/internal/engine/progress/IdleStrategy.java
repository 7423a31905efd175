package jmpi.internal.engine.progress;

import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.transport.spi.Transport;

/**
 * What the only thread of a rank does between two looks at something that it waits for: spin, then yield, then sleep.
 *
 * <p>The caller holds the state, an {@code idle} count that starts at 0, and polls again after every pause. So one poll
 * lies between arming the wake-up and sleeping, and any event that this poll misses ends the sleep.
 */
final class IdleStrategy {
    /** Nobody announces that a full transport has room again, so a rank with a backlog sleeps briefly instead. */
    private static final long MIN_SLEEP_NS = 50_000;

    private static final long MAX_SLEEP_NS = 10_000_000;

    /** How long to spin. If it were shorter than a wake-up, each of two ranks would sleep while the other wakes. */
    private static final long SPIN_NS = 100_000;

    private static final int SPINS_PER_CLOCK_READ = 64;

    private final Transport transport;
    private final FailureDetector failureDetector;
    private final StallProbe stallProbe;
    private final int spins;
    private final int armAt;
    private final Yielder yielder = new Yielder();
    private long spinStartNs;
    private long asleepSinceNs;
    private long nextLivenessCheckNs;

    IdleStrategy(FailureDetector failureDetector, SpinLimits spinLimits, StallProbe stallProbe) {
        this.transport = failureDetector.transport();
        this.failureDetector = failureDetector;
        this.stallProbe = stallProbe;
        this.spins = spinLimits.spins();
        this.armAt = spins + spinLimits.yields();
    }

    /** Returns how long to sleep in the transport. Every sleep ends in time to see whether the peer is still there. */
    static long sleepNs(boolean hasBacklog, long idleNs, FailureDetector failureDetector) {
        return hasBacklog
                ? Math.clamp(idleNs / 4, MIN_SLEEP_NS, MAX_SLEEP_NS)
                : failureDetector.faults().notices.checkPeriodNs();
    }

    /**
     * Pauses, and returns the next idle count.
     *
     * @param maxSleepNs {@link Long#MAX_VALUE} if the wait has no end of its own, and so must throw when it can never
     *     end
     */
    int pause(int idle, int peer, WaitTarget awaited, boolean hasBacklog, long maxSleepNs) {
        if (idle < spins) {
            Thread.onSpinWait();
            return (idle & (SPINS_PER_CLOCK_READ - 1)) == SPINS_PER_CLOCK_READ - 1 && hasSpunEnough(idle)
                    ? spins
                    : idle + 1;
        }
        return rest(idle, peer, awaited, hasBacklog, maxSleepNs);
    }

    /** Limits the spin by time, because a poll takes a hundred times as long until the JIT has compiled it. */
    private boolean hasSpunEnough(int idle) {
        long now = System.nanoTime();
        spinStartNs = idle < SPINS_PER_CLOCK_READ ? now : spinStartNs;
        return now - spinStartNs >= SPIN_NS;
    }

    private int rest(int idle, int peer, WaitTarget awaited, boolean hasBacklog, long maxSleepNs) {
        switch (idle - armAt) {
            case 0 -> {
                asleepSinceNs = System.nanoTime();
                nextLivenessCheckNs = asleepSinceNs + FailureNotices.CHECK_PERIOD_NS;
                transport.arm();
            }
            case 1 ->
                transport.sleep(
                        Math.min(maxSleepNs, sleepNs(hasBacklog, System.nanoTime() - asleepSinceNs, failureDetector)));
            case 2 -> {
                failureDetector.faults().notices.findDeaths();
                stallProbe.report(asleepSinceNs, maxSleepNs == Long.MAX_VALUE, Thread.currentThread(), peer, awaited);
                if (maxSleepNs != Long.MAX_VALUE || !isUnreachable(peer, awaited)) {
                    transport.arm();
                    return armAt + 1;
                }
            }
            case 3 -> {
                failureDetector.check(peer, awaited);
                return armAt;
            }
            default -> {
                return yielder.tryYield() ? idle + 1 : armAt;
            }
        }
        return idle + 1;
    }

    private boolean isUnreachable(int peer, WaitTarget awaited) {
        long now = System.nanoTime();
        if (now - nextLivenessCheckNs < 0) {
            return false;
        }
        nextLivenessCheckNs = now + FailureNotices.CHECK_PERIOD_NS;
        return failureDetector.whyUnreachable(peer, awaited) != null;
    }
}
