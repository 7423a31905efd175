package jmpi.internal.p2p;

import jmpi.MpiException;
import jmpi.internal.spi.Placement;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a wait can never end.
 *
 * @param hasOtherCallers whether another thread of this rank may yet start the matching call
 */
record Liveness(Transport transport, Placement placement, boolean hasOtherCallers) {
    static final long CHECK_PERIOD_NS = 200_000_000;

    /**
     * Returns null while there is hope.
     *
     * @param candidates as {@link Awaited#candidates}
     */
    @Nullable
    String whyHopeless(int peer, int @Nullable [] candidates) {
        if (peer == placement.self()) {
            return hasOtherCallers ? null : "it waits for this rank itself, which has not started the matching call";
        }
        if (peer != Engine.ANY) {
            String why = transport.whyGone(peer);
            return why == null ? null : "it waits for world rank " + peer + ", which " + why;
        }
        int count = candidates == null ? placement.size() : candidates.length;
        // Each rank starts with its neighbour, so that no rank is asked about by all.
        for (int distance = 1; distance <= count; distance++) {
            int index = (placement.self() + distance) % count;
            int other = candidates == null ? index : candidates[index];
            if (other == placement.self() ? hasOtherCallers : !transport.isKnownGone(other)) {
                return null;
            }
        }
        return count == placement.size()
                ? "every other rank has exited"
                : "every other rank of the communicator has exited";
    }

    void check(int peer, int @Nullable [] candidates) {
        if (whyHopeless(peer, candidates) instanceof String why) {
            throw new MpiException(MpiException.Reason.UNREACHABLE, "this call would wait for ever: " + why);
        }
    }
}
