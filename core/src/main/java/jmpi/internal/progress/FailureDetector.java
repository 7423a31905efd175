package jmpi.internal.progress;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.process.Ranks;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a wait can never end.
 *
 * @param hasOtherCallers whether another thread of this rank may yet start the matching call
 */
public record FailureDetector(
        Transport transport, ProcessTable processes, ProgressEngine.Protocols protocols, boolean hasOtherCallers) {
    public static final long CHECK_PERIOD_NS = 200_000_000;

    public static MpiException unreachable(ProcessTable processes, int peer, String which) {
        return processes.isDead(peer)
                ? death(processes, peer)
                : unreachable(
                        "it waits for " + processes.nameOf(peer) + ", which " + which, processes.worldRanksOf(peer));
    }

    public static MpiException death(ProcessTable processes, int... dead) {
        return new MpiException(
                MpiException.Reason.PROCESS_FAILED,
                processes.worldRanksOf(dead),
                "this call depends on " + processes.nameOf(dead[0]) + ", which " + processes.whyFailed(dead[0])
                        + (dead.length == 1 ? "" : ", and on " + (dead.length - 1) + " more that have died"));
    }

    /** Returns what the wait should throw, or null while the wait can still end. */
    @Nullable
    MpiException whyUnreachable(int peer, WaitTarget awaited) {
        if (awaited.outlivesPeers()) {
            // Asking is what makes the protocols notice.
            var _ = peer == Ranks.ANY ? null : protocols.whyFailed(peer);
            return null;
        }
        if (peer == processes.self()) {
            return hasOtherCallers
                    ? null
                    : unreachable(
                            "it waits for this rank itself, which has not started the matching call", List.of(peer));
        }
        if (peer == Ranks.ANY) {
            return whyWildcardUnreachable(awaited.candidates());
        }
        if (protocols.whyFailed(peer) instanceof String why) {
            // The peer may have exited because of that fault.
            return Objects.requireNonNullElse(
                    protocols.faultOfContext(awaited.context()), unreachable(processes, peer, why));
        }
        return protocols.checkLivingPeer(peer, awaited);
    }

    void check(int peer, WaitTarget awaited) {
        if (whyUnreachable(peer, awaited) instanceof MpiException unreachable) {
            throw unreachable;
        }
    }

    private @Nullable MpiException whyWildcardUnreachable(int @Nullable [] candidates) {
        int count = candidates == null ? processes.size() : candidates.length;
        IntStream.Builder gone = IntStream.builder();
        // Each rank starts with its neighbour, so that no rank is asked about by all.
        for (int distance = 1; distance <= count; distance++) {
            int index = (processes.self() + distance) % count;
            int other = candidates == null ? index : candidates[index];
            if (!processes.isKnown(other)) {
                continue;
            }
            if (other == processes.self()
                    ? hasOtherCallers
                    : processes.whyFailed(other) == null && !transport.isKnownGone(other)) {
                return null;
            }
            if (other != processes.self()) {
                gone.add(other);
            }
        }

        int[] others = gone.build().toArray();
        if (IntStream.of(others)
                .anyMatch(other -> protocols.mayProveDead(other) && protocols.whyFailed(other) == null)) {
            return null;
        }
        int[] dead = IntStream.of(others).filter(processes::isDead).toArray();
        return dead.length > 0
                ? death(processes, dead)
                : unreachable(
                        "every other rank " + (count == processes.size() ? "" : "of the communicator ") + "has exited",
                        processes.worldRanksOf(others));
    }

    private static MpiException unreachable(String why, List<Integer> ranks) {
        return new MpiException(MpiException.Reason.UNREACHABLE, ranks, "this call would wait for ever: " + why);
    }
}
