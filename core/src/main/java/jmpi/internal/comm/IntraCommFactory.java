package jmpi.internal.comm;

import java.util.Arrays;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/**
 * The collective calls that make an intra-communicator from another. Those that return null do so on the ranks that get
 * none. Callers have entered the guard.
 */
public record IntraCommFactory(CommImpl parent) {
    public CommImpl split(int color, int key) {
        Split split = new Split(parent, color, key);
        return of(split.id, split.among(0, parent.size()), null);
    }

    public @Nullable CommImpl create(ProcessGroup group) {
        group.ranksIn(parent.group(), "the communicator");
        long id = agreeOnId();
        return group.rank() == Ranks.UNDEFINED ? null : of(id, group, null);
    }

    /** Only the group's members call it. */
    public @Nullable CommImpl createGroup(ProcessGroup group, int tag) {
        int[] members = group.ranksIn(parent.group(), "the communicator");
        ArgumentChecks.checkTag("tag", tag);
        int own = group.rank();
        if (own == Ranks.UNDEFINED) {
            return null;
        }
        long id = spreadId(members, own, tag);
        if (id < 0) {
            ProcessTable processes = parent.runtime.transports.processes();
            int dead = group.peers[(int) ~id];
            throw new MpiException(
                    MpiException.Reason.PROCESS_FAILED,
                    processes.worldRanksOf(dead),
                    "the group holds " + processes.nameOf(dead) + ", which has died");
        }
        return unattached(id, group, null).withSegmentsAfter(parent, false);
    }

    /** Returns a communicator of the same ranks, with no attributes. */
    public CommImpl ofAllRanks(@Nullable Topology topology) {
        return new CommImpl(parent.guard.child(), parent.context.withId(agreeOnId()), topology)
                .withSegmentsAfter(parent, true);
    }

    public @Nullable CommImpl ofFirstRanks(int count, Topology topology) {
        long id = agreeOnId();
        return parent.rank() >= count
                ? null
                : of(id, parent.group().include(IntStream.range(0, count).toArray()), topology);
    }

    /** Returns this rank's slice of a grid, which has only the kept dimensions. */
    public CommImpl cartSub(CartTopology grid, boolean[] kept) {
        CartTopology slice = grid.keeping(kept);
        int[] corner = grid.coordsOf(parent.rank());
        Arrays.setAll(corner, dim -> kept[dim] ? 0 : corner[dim]);
        Split split = new Split(parent, grid.rankOf(corner), 0);
        return of(split.id, split.among(0, parent.size()), slice);
    }

    /**
     * Passes an id down a binomial tree, so that no rank connects to all the others. Ranks below a dead member get the
     * bitwise complement of that member's group rank instead.
     */
    private long spreadId(int[] members, int own, int tag) {
        long[] id = {parent.runtime.engine.ids().propose()};
        PointToPoint internal = parent.internal().pointToPoint;
        int reach = own == 0 ? 2 * Integer.highestOneBit(members.length) : Integer.lowestOneBit(own);
        if (own != 0 && meetsDeath(() -> internal.recv(BufferDescriptor.of(id), members[own - reach], tag))) {
            id[0] = ~(own - reach);
        }
        for (int distance = reach / 2; distance > 0; distance /= 2) {
            int child = own + distance;
            if (child < members.length) {
                var _ = meetsDeath(() -> internal.send(BufferDescriptor.of(id), members[child], tag));
            }
        }
        return id[0];
    }

    private static boolean meetsDeath(Runnable call) {
        try {
            call.run();
            return false;
        } catch (MpiException e) {
            if (e.reason() != MpiException.Reason.PROCESS_FAILED) {
                throw e;
            }
            return true;
        }
    }

    private long agreeOnId() {
        return parent.collectives.bcast(
                parent.rank() == 0 ? parent.runtime.engine.ids().propose() : 0, 0);
    }

    /** All members of the group, which this rank is in, call this. */
    private CommImpl of(long id, ProcessGroup group, @Nullable Topology topology) {
        return unattached(id, group, topology).withSegmentsAfter(parent, true);
    }

    private CommImpl unattached(long id, ProcessGroup group, @Nullable Topology topology) {
        return new CommImpl(
                parent.guard.child(),
                new Context(parent.runtime.engine.ids(), id, group.rank(), group.peers),
                topology);
    }
}
