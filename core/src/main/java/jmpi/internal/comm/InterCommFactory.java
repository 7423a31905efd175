package jmpi.internal.comm;

import java.util.Arrays;
import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.context.ContextIds;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.errors.ArgumentChecks;
import jmpi.internal.process.ProcessGroup;
import jmpi.internal.process.Ranks;
import org.jspecify.annotations.Nullable;

/**
 * The collective calls that make an inter-communicator, or something from one. Those that return null do so on the
 * ranks that get nothing. Callers have entered the guard.
 */
public final class InterCommFactory {
    private InterCommFactory() {}

    /** {@code MPI_Intercomm_create}. */
    public static CommImpl join(CommImpl local, int leader, @Nullable CommImpl bridge, int remoteLeader, int tag) {
        ArgumentChecks.checkRank("leader", leader, local.size());
        long[] idAndSize = new long[2];
        int[] remote = new int[0];
        if (local.rank() == leader) {
            if (bridge == null) {
                throw new MpiException(MpiException.Reason.STATE, "bridge is null, but the leader needs it");
            }
            bridge.guard.checkUsable();
            ArgumentChecks.checkRank("remoteLeader", remoteLeader, bridge.context.size());
            PointToPoint link = bridge.internal().pointToPoint;
            long[] mine = {local.runtime.engine.ids().propose(), local.size()};
            link.sendRecv(
                    BufferDescriptor.of(mine),
                    remoteLeader,
                    ArgumentChecks.checkTag("tag", tag),
                    BufferDescriptor.of(idAndSize),
                    remoteLeader,
                    tag);
            idAndSize[0] = Math.max(idAndSize[0], mine[0]);
            remote = new int[(int) idAndSize[1]];
            link.sendRecv(
                    BufferDescriptor.of(local.context.peers()),
                    remoteLeader,
                    tag,
                    BufferDescriptor.of(remote),
                    remoteLeader,
                    tag);
        }
        local.collectives.bcast(BufferDescriptor.of(idAndSize), leader);
        ProcessGroup others = new ProcessGroup(
                Arrays.copyOf(remote, (int) idAndSize[1]),
                local.runtime.transports.processes().self());
        local.collectives.bcast(BufferDescriptor.of(others.peers), leader);
        ProcessGroup common = local.group().intersection(others);
        if (common.size() > 0) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    "the two groups must be apart, but both have world rank " + common.peers[0]);
        }
        return of(local, idAndSize[0], local.group(), others);
    }

    public static CommImpl merge(CommImpl inter, boolean high) {
        return new IntraCommFactory(inter.allRanks()).split(0, high ? 1 : 0);
    }

    public static @Nullable CommImpl split(CommImpl inter, int color, int key) {
        Split split = new Split(inter.allRanks(), color, key);
        boolean isFirst = inter.isFirstGroup();
        int border = isFirst ? inter.size() : inter.context.size();
        ProcessGroup first = split.among(0, border);
        ProcessGroup second = split.among(border, inter.allRanks().size());
        return first.size() == 0 || second.size() == 0
                ? null
                : of(inter, split.id, isFirst ? first : second, isFirst ? second : first);
    }

    public static @Nullable CommImpl create(CommImpl inter, ProcessGroup part) {
        part.ranksIn(inter.group(), "the communicator's own group");
        // The two groups' outsiders must not find each other.
        return split(inter, part.rank() != Ranks.UNDEFINED ? 0 : inter.isFirstGroup() ? 1 : 2, part.rank());
    }

    private static CommImpl of(CommImpl parent, long id, ProcessGroup own, ProcessGroup remote) {
        ContextIds ids = parent.runtime.engine.ids();
        return CommImpl.inter(
                parent.guard.child(),
                new Context(ids, id, own.rank(), own.peers),
                new Context(ids, id, own.rank(), remote.peers));
    }
}
