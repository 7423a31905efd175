package jmpi.internal.coll.hierarchy;

import java.util.Arrays;
import java.util.stream.IntStream;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/**
 * A team that spans hosts, as two levels: the ranks on this rank's host, and the hosts' leaders. A host's leader is its
 * lowest rank, and hosts are numbered in their leaders' order.
 */
public final class HostHierarchy {
    final Team local;
    /** Null unless this rank leads its host. */
    final @Nullable Team leaders;
    /** The team's rank of each rank on this host. */
    final int[] localRanks;
    /** The number of ranks on each host. */
    final long[] sizes;
    /** The team's rank of each host's leader. */
    final long[] firstRanks;
    /** Whether each host holds one run of ranks, so that host order is rank order. */
    final boolean inRankOrder;

    private final int[] hostByRank;

    HostHierarchy(Context context, int[] hostByRank, int hostCount) {
        this.hostByRank = hostByRank;
        sizes = new long[hostCount];
        firstRanks = new long[hostCount];
        int[] leaderRanks = new int[hostCount];
        boolean ordered = true;
        for (int rank = hostByRank.length - 1; rank >= 0; rank--) {
            sizes[hostByRank[rank]]++;
            firstRanks[hostByRank[rank]] = rank;
            leaderRanks[hostByRank[rank]] = rank;
            ordered &= rank == 0 || hostByRank[rank - 1] <= hostByRank[rank];
        }
        inRankOrder = ordered;
        int own = hostByRank[context.rank()];
        localRanks = IntStream.range(0, hostByRank.length)
                .filter(rank -> hostByRank[rank] == own)
                .toArray();
        local = new Team(context.subset(Context.ON_HOST, localRanks), 1);
        leaders = localRanks[0] == context.rank()
                ? new Team(context.subset(Context.AMONG_LEADERS, leaderRanks), hostCount)
                : null;
    }

    /** Shares the tables of a communicator with the same ranks. */
    HostHierarchy(HostHierarchy same, Context communicator) {
        hostByRank = same.hostByRank;
        sizes = same.sizes;
        firstRanks = same.firstRanks;
        inRankOrder = same.inRankOrder;
        localRanks = same.localRanks;
        long id = communicator.context();
        local = new Team(same.local.context.withId(id + Context.ON_HOST), 1);
        leaders = same.leaders == null
                ? null
                : new Team(same.leaders.context.withId(id + Context.AMONG_LEADERS), sizes.length);
    }

    int hostOf(int rank) {
        return hostByRank[rank];
    }

    /** Returns a rank's number on this host, or a negative one if it is elsewhere. */
    int localRankOf(int rank) {
        return Arrays.binarySearch(localRanks, rank);
    }

    /** Tells whether combining by host first gives the same as combining in rank order, but for rounding. */
    boolean canReduce(CollectiveCall call) {
        return inRankOrder || call.operation instanceof Predefined;
    }
}
