package jmpi.internal.p2p;

import jmpi.MpiException;
import jmpi.internal.spi.Placement;
import jmpi.internal.spi.Transport;

/**
 * What a rank does between two looks at something that it waits for: spin, then yield, then sleep.
 *
 * <p>The caller holds the state, an {@code idle} count that starts at 0, and looks again after every pause. That look
 * is what makes arming safe: whatever happens after it cuts the sleep short.
 */
final class Waiter {

    /** A sleep ends this often to see whether the peer is still there. */
    private static final long SLEEP_NS = 200_000_000;
    /** Nobody announces that a full transport has room again, so a rank with a backlog naps instead. */
    private static final long MIN_NAP_NS = 50_000;

    private static final long MAX_NAP_NS = 10_000_000;

    private final Transport transport;
    private final Onlooker onlooker;
    private final UnexpectedMessages unexpected;
    private final int self;
    private final int peers;
    private final int spins;
    private final int armAt;
    private long asleepSinceNs;
    private long nextLivenessCheckNs;

    Waiter(
            Transport transport,
            Placement placement,
            Patience patience,
            Onlooker onlooker,
            UnexpectedMessages unexpected) {
        this.onlooker = onlooker;
        this.unexpected = unexpected;
        this.transport = transport;
        this.self = placement.self();
        this.peers = placement.size();
        this.spins = patience.spins();
        this.armAt = spins + patience.yields();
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
                nextLivenessCheckNs = asleepSinceNs + SLEEP_NS;
                transport.arm();
            }
            case 1 -> {
                long napNs = Math.clamp((System.nanoTime() - asleepSinceNs) / 4, MIN_NAP_NS, MAX_NAP_NS);
                transport.sleep(Math.min(maxSleepNs, hasBacklog ? napNs : SLEEP_NS));
            }
            case 2 -> {
                if (onlooker.isCurious(System.nanoTime() - asleepSinceNs)) {
                    onlooker.see(Blockage.of(peer, awaited, unexpected));
                }
                if (maxSleepNs != Long.MAX_VALUE || !isHopeless(peer)) {
                    transport.arm();
                    return armAt + 1;
                }
            }
            case 3 ->
                throw new MpiException(
                        MpiException.Reason.UNREACHABLE, "this call would wait for ever: " + whyHopeless(peer));
            default -> Thread.yield();
        }
        return idle + 1;
    }

    private boolean isHopeless(int peer) {
        long now = System.nanoTime();
        if (now - nextLivenessCheckNs < 0) {
            return false;
        }
        nextLivenessCheckNs = now + SLEEP_NS;
        if (peer != Engine.ANY) {
            return peer == self || transport.whyGone(peer) != null;
        }
        for (int other = 0; other < peers; other++) {
            if (other != self && transport.whyGone(other) == null) {
                return false;
            }
        }
        return true;
    }

    private String whyHopeless(int peer) {
        if (peer == self) {
            return "it waits for this rank itself, which has not started the matching call";
        }
        return peer == Engine.ANY
                ? "every other rank has exited"
                : "it waits for world rank " + peer + ", which " + transport.whyGone(peer);
    }
}
