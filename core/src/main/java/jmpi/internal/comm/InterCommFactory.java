package jmpi.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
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
        if (local.rank() == leader) {
            if (bridge == null) {
                throw new MpiException(MpiException.Reason.STATE, "bridge is null, but the leader needs it");
            }
            bridge.guard.checkUsable();
            ArgumentChecks.checkRank("remoteLeader", remoteLeader, bridge.context.size());
            ArgumentChecks.checkTag("tag", tag);
        }
        return Introduction.run(
                local, leader, own -> exchange(requireNonNull(bridge).internal().pointToPoint, own, remoteLeader, tag));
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
        // Non-members get a different color in each group, so that they form no inter-communicator of their own.
        return split(inter, part.rank() != Ranks.UNDEFINED ? 0 : inter.isFirstGroup() ? 1 : 2, part.rank());
    }

    private static String exchange(PointToPoint link, String own, int partner, int tag) {
        byte[] out = own.getBytes(UTF_8);
        int[] length = new int[1];
        swap(link, BufferDescriptor.of(new int[] {out.length}), BufferDescriptor.of(length), partner, tag);
        byte[] in = new byte[length[0]];
        swap(link, BufferDescriptor.of(out), BufferDescriptor.of(in), partner, tag);
        return new String(in, UTF_8);
    }

    private static void swap(PointToPoint link, BufferDescriptor out, BufferDescriptor in, int partner, int tag) {
        var _ = link.awaitReceive("sendRecv", link.sendRecv(out, partner, tag, in, partner, tag, true));
    }

    static CommImpl of(CommImpl parent, long id, ProcessGroup own, ProcessGroup remote) {
        ContextIds ids = parent.runtime.engine.ids();
        return CommImpl.inter(
                parent.guard.child(),
                new Context(ids, id, own.rank(), own.peers),
                new Context(ids, id, own.rank(), remote.peers));
    }
}
