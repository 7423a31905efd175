package jmpi.internal.progress;

import java.util.List;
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

    /** Returns why a peer will never answer again, or null. What a transport finds out goes into the process table. */
    @Nullable
    String whyFailed(int peer) {
        if (peer != processes.self()
                && processes.whyFailed(peer) == null
                && transport.whyGone(peer) instanceof String why) {
            processes.markFailed(peer, why);
        }
        return processes.whyFailed(peer);
    }

    /** Returns what the wait should throw, or null while the wait can still end. */
    @Nullable
    MpiException whyUnreachable(int peer, WaitTarget awaited) {
        if (whoDied(peer, awaited) instanceof MpiException death) {
            return death;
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
        if (whyFailed(peer) instanceof String why) {
            return unreachable(processes, peer, why);
        }
        return awaited.signature() == 0 ? null : protocols.checkCollective(peer, awaited);
    }

    /** As {@link #whyUnreachable}, for deaths alone. A wildcard depends on every rank that could answer it. */
    @Nullable
    MpiException whoDied(int peer, WaitTarget awaited) {
        protocols.findDeaths();
        if (!processes.hasDead()) {
            return null;
        }
        int[] needed = awaited.involvesAllMembers()
                ? protocols.membersOf(awaited.context())
                : peer == Ranks.ANY ? awaited.candidates() : new int[] {peer};
        int[] dead = (needed == null ? IntStream.range(0, processes.size()) : IntStream.of(needed))
                .filter(processes::isDead)
                .toArray();
        return dead.length == 0 ? null : death(processes, dead);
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
            if (other == processes.self()
                    ? hasOtherCallers
                    : processes.whyFailed(other) == null && !transport.isKnownGone(other)) {
                return null;
            }
            if (other != processes.self()) {
                gone.add(other);
            }
        }

        return unreachable(
                "every other rank " + (count == processes.size() ? "" : "of the communicator ") + "has exited",
                processes.worldRanksOf(gone.build().toArray()));
    }

    private static MpiException death(ProcessTable processes, int... dead) {
        return new MpiException(
                MpiException.Reason.PROCESS_FAILED,
                processes.worldRanksOf(dead),
                "this call depends on " + processes.nameOf(dead[0]) + ", which has died"
                        + (dead.length == 1 ? "" : ", and on " + (dead.length - 1) + " more that have"));
    }

    private static MpiException unreachable(String why, List<Integer> ranks) {
        return new MpiException(MpiException.Reason.UNREACHABLE, ranks, "this call would wait for ever: " + why);
    }
}
