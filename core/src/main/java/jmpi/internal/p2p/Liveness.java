package jmpi.internal.p2p;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jmpi.MpiException;
import jmpi.internal.spi.Placement;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a wait can never end.
 *
 * @param hasOtherCallers whether another thread of this rank may yet start the matching call
 */
record Liveness(Transport transport, Placement placement, CollectiveWatch watch, boolean hasOtherCallers) {
    static final long CHECK_PERIOD_NS = 200_000_000;

    static MpiException unreachable(int peer, String which) {
        return unreachable("it waits for world rank " + peer + ", which " + which, List.of(peer));
    }

    /** Returns what the wait should throw, or null while there is hope. */
    @Nullable
    MpiException judge(int peer, Awaited awaited) {
        if (peer == placement.self()) {
            return hasOtherCallers
                    ? null
                    : unreachable(
                            "it waits for this rank itself, which has not started the matching call", List.of(peer));
        }
        if (peer == Engine.ANY) {
            return judgeWildcard(awaited.candidates());
        }
        if (transport.whyGone(peer) instanceof String why) {
            return unreachable(peer, why);
        }
        return awaited.signature() == 0 ? null : watch.judge(peer, awaited);
    }

    void check(int peer, Awaited awaited) {
        if (judge(peer, awaited) instanceof MpiException hopeless) {
            throw hopeless;
        }
    }

    private @Nullable MpiException judgeWildcard(int @Nullable [] candidates) {
        int count = candidates == null ? placement.size() : candidates.length;
        List<Integer> gone = new ArrayList<>();
        // Each rank starts with its neighbour, so that no rank is asked about by all.
        for (int distance = 1; distance <= count; distance++) {
            int index = (placement.self() + distance) % count;
            int other = candidates == null ? index : candidates[index];
            if (other == placement.self() ? hasOtherCallers : !transport.isKnownGone(other)) {
                return null;
            }
            if (other != placement.self()) {
                gone.add(other);
            }
        }
        Collections.sort(gone);
        return unreachable(
                "every other rank " + (count == placement.size() ? "" : "of the communicator ") + "has exited", gone);
    }

    private static MpiException unreachable(String why, List<Integer> ranks) {
        return new MpiException(MpiException.Reason.UNREACHABLE, ranks, "this call would wait for ever: " + why);
    }
}
