package jmpi.internal.engine.progress;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.engine.p2p.FaultHandler;
import jmpi.internal.engine.p2p.WaitMonitor;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a wait can never end.
 *
 * @param hasOtherCallers whether another thread of this rank may yet start the matching call
 */
record FailureDetector(
        Transport transport,
        ProcessTable processes,
        FaultHandler faults,
        WaitMonitor monitor,
        boolean hasOtherCallers) {
    /** Returns what the wait should throw, or null while the wait can still end. */
    @Nullable
    MpiException whyUnreachable(int peer, WaitTarget awaited) {
        if (awaited.outlivesPeers()) {
            // whyFailed is called for its side effect: it notices and records that the peer is gone.
            var _ = peer == Ranks.ANY ? null : faults.notices.whyFailed(peer);
            return null;
        }
        if (peer == processes.self()) {
            return mayHearFromSelf()
                    ? null
                    : unreachable(
                            "it waits for this rank itself, which has not started the matching call", List.of(peer));
        }
        if (peer == Ranks.ANY) {
            return whyWildcardUnreachable(awaited.candidates());
        }
        if (faults.notices.whyFailed(peer) instanceof String why) {
            // Prefer to report a death or revocation in the communicator, which may be why the peer exited.
            return Objects.requireNonNullElse(
                    faults.faultOfContext(awaited.context()), processes.unreachable(peer, why));
        }
        if (WaitMonitor.needsPeersProgram(awaited)
                && !faults.communicators.isIndivisible(awaited.context())
                && monitor.hasClosed(peer)) {
            return Objects.requireNonNullElse(
                    faults.faultOfContext(awaited.context()), processes.unreachable(peer, "has closed its Mpi"));
        }
        return awaited.signature() == 0 ? null : monitor.whyUnreachable(peer, awaited);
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
                    ? mayHearFromSelf()
                    : processes.whyFailed(other) == null && !transport.isKnownGone(other)) {
                return null;
            }
            if (other != processes.self()) {
                gone.add(other);
            }
        }

        int[] others = gone.build().toArray();
        if (IntStream.of(others)
                .anyMatch(other -> faults.notices.outlives(other) && faults.notices.whyFailed(other) == null)) {
            return null;
        }
        int[] dead = IntStream.of(others).filter(processes::isDead).toArray();
        return dead.length > 0
                ? processes.death(dead)
                : unreachable(
                        "every other rank " + (count == processes.size() ? "" : "of the communicator ") + "has exited",
                        processes.worldRanksOf(others));
    }

    private boolean mayHearFromSelf() {
        return hasOtherCallers || transport.mayHoldOwnPackets();
    }

    private static MpiException unreachable(String why, List<Integer> ranks) {
        return new MpiException(MpiException.Reason.UNREACHABLE, ranks, "this call would wait for ever: " + why);
    }
}
