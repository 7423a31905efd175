package jmpi.internal.p2p;

import jmpi.internal.spi.Transport;

/**
 * What the only thread of a rank does between two looks at something that it waits for: spin, then yield, then sleep.
 *
 * <p>The caller holds the state, an {@code idle} count that starts at 0, and looks again after every pause. That look
 * is what makes arming safe: whatever happens after it cuts the sleep short.
 */
final class Waiter {
    /** Nobody announces that a full transport has room again, so a rank with a backlog naps instead. */
    private static final long MIN_NAP_NS = 50_000;

    private static final long MAX_NAP_NS = 10_000_000;

    private final Transport transport;
    private final Liveness liveness;
    private final Lookout lookout;
    private final int spins;
    private final int armAt;
    private long asleepSinceNs;
    private long nextLivenessCheckNs;

    Waiter(Liveness liveness, Patience patience, Lookout lookout) {
        this.transport = liveness.transport();
        this.liveness = liveness;
        this.lookout = lookout;
        this.spins = patience.spins();
        this.armAt = spins + patience.yields();
    }

    /** Returns how long to sleep in the transport. Every sleep ends in time to see whether the peer is still there. */
    static long sleepNs(boolean hasBacklog, long idleNs) {
        return hasBacklog ? Math.clamp(idleNs / 4, MIN_NAP_NS, MAX_NAP_NS) : Liveness.CHECK_PERIOD_NS;
    }

    /**
     * Pauses, and returns the next idle count.
     *
     * @param maxSleepNs {@link Long#MAX_VALUE} if the wait has no end of its own, and so must throw when it is hopeless
     */
    int pause(int idle, int peer, Awaited awaited, boolean hasBacklog, long maxSleepNs) {
        if (idle < spins) {
            Thread.onSpinWait();
            return idle + 1;
        }
        return rest(idle, peer, awaited, hasBacklog, maxSleepNs);
    }

    private int rest(int idle, int peer, Awaited awaited, boolean hasBacklog, long maxSleepNs) {
        switch (idle - armAt) {
            case 0 -> {
                asleepSinceNs = System.nanoTime();
                nextLivenessCheckNs = asleepSinceNs + Liveness.CHECK_PERIOD_NS;
                transport.arm();
            }
            case 1 -> transport.sleep(Math.min(maxSleepNs, sleepNs(hasBacklog, System.nanoTime() - asleepSinceNs)));
            case 2 -> {
                lookout.report(System.nanoTime() - asleepSinceNs, Thread.currentThread(), peer, awaited);
                if (maxSleepNs != Long.MAX_VALUE || !isHopeless(peer, awaited)) {
                    transport.arm();
                    return armAt + 1;
                }
            }
            case 3 -> {
                liveness.check(peer, awaited);
                return armAt;
            }
            default -> Thread.yield();
        }
        return idle + 1;
    }

    private boolean isHopeless(int peer, Awaited awaited) {
        long now = System.nanoTime();
        if (now - nextLivenessCheckNs < 0) {
            return false;
        }
        nextLivenessCheckNs = now + Liveness.CHECK_PERIOD_NS;
        return liveness.judge(peer, awaited) != null;
    }
}
