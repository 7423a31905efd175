package jmpi.internal.base.process;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.errors.ArgumentChecks;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes, with MPI's set operations. Immutable. */
public final class ProcessGroup {
    /** Each member's number in the {@link ProcessTable}. */
    public final int[] peers;

    private final int self;

    public ProcessGroup(int[] peers, int self) {
        this.peers = peers;
        this.self = self;
    }

    public int size() {
        return peers.length;
    }

    public int rank() {
        return IntStream.range(0, size())
                .filter(rank -> peers[rank] == self)
                .findFirst()
                .orElse(Ranks.UNDEFINED);
    }

    public int[] translate(int[] ranks, ProcessGroup other) {
        Map<Integer, Integer> theirs = other.ranksByPeer();
        return IntStream.of(ranks)
                .map(rank ->
                        rank == Ranks.NULL_RANK ? rank : theirs.getOrDefault(peers[checked(rank)], Ranks.UNDEFINED))
                .toArray();
    }

    public ProcessGroup union(ProcessGroup other) {
        return new ProcessGroup(
                IntStream.concat(IntStream.of(peers), IntStream.of(other.peers))
                        .distinct()
                        .toArray(),
                Math.max(self, other.self));
    }

    public ProcessGroup intersection(ProcessGroup other) {
        return with(IntStream.of(peers).filter(other.members()::get));
    }

    public ProcessGroup difference(ProcessGroup other) {
        BitSet theirs = other.members();
        return with(IntStream.of(peers).filter(peer -> !theirs.get(peer)));
    }

    public ProcessGroup include(int... ranks) {
        BitSet seen = new BitSet();
        for (int rank : ranks) {
            if (seen.get(checked(rank))) {
                throw new MpiException(MpiException.Reason.RANK, "rank " + rank + " is given twice");
            }
            seen.set(rank);
        }
        return with(IntStream.of(ranks).map(rank -> peers[rank]));
    }

    public ProcessGroup includeRanges(int[]... ranges) {
        // One rank more than there are members is enough to show a repeat.
        return include(
                Stream.of(ranges).flatMapToInt(this::ranksIn).limit(size() + 1L).toArray());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProcessGroup that && Arrays.equals(peers, that.peers);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(peers);
    }

    @Override
    public String toString() {
        return "Group of world ranks " + Arrays.toString(peers);
    }

    /** Returns the members' ranks in a group that must hold them all. */
    public int[] ranksIn(ProcessGroup whole, String wholeName) {
        int[] ranks = translate(IntStream.range(0, size()).toArray(), whole);
        for (int member = 0; member < ranks.length; member++) {
            if (ranks[member] == Ranks.UNDEFINED) {
                throw new MpiException(
                        MpiException.Reason.RANK,
                        "the group has world rank " + peers[member] + ", which is not in " + wholeName);
            }
        }
        return ranks;
    }

    private IntStream ranksIn(int[] range) {
        if (range.length != 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    "the range " + Arrays.toString(range)
                            + " must be {first, last, stride}, with a stride that leads from first to last");
        }
        long steps = ((long) range[1] - checked(range[0])) / range[2];
        return IntStream.iterate(range[0], rank -> rank + range[2]).limit(steps + 1);
    }

    private ProcessGroup with(IntStream members) {
        return new ProcessGroup(members.toArray(), self);
    }

    private BitSet members() {
        BitSet members = new BitSet();
        IntStream.of(peers).forEach(members::set);
        return members;
    }

    private Map<Integer, Integer> ranksByPeer() {
        return IntStream.range(0, size()).boxed().collect(Collectors.toMap(rank -> peers[rank], rank -> rank));
    }

    private int checked(int rank) {
        return ArgumentChecks.checkRank("rank", rank, size());
    }

    public boolean hasSameMembers(ProcessGroup other) {
        return members().equals(other.members());
    }
}
