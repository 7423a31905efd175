package jmpi.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.startup.runtime.CallGuard;

/**
 * Makes communicators from groups alone. Their members first talk on a context whose id is a hash of the group and a
 * tag.
 */
public record GroupCommFactory(CallGuard guard) {
    /** Makes an intra-communicator of a group. Callers of this method and of {@link #inter} have entered the guard. */
    public CommImpl intra(ProcessGroup group, String tag) {
        return requireNonNull(new IntraCommFactory(meetingPlace(group, tag)).createGroup(group, 0));
    }

    public CommImpl inter(ProcessGroup own, int leader, ProcessGroup remote, int remoteLeader, String tag) {
        ProcessTable processes = guard.runtime.transports.processes();
        int[] leaders = {own.include(leader).peers[0], remote.include(remoteLeader).peers[0]};
        if (own.intersection(remote).size() > 0) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    "the two groups must be apart, but both have "
                            + processes.nameOf(own.intersection(remote).peers[0]));
        }
        boolean isFirst = processes.idOf(leaders[0]).compareTo(processes.idOf(leaders[1])) < 0;
        CommImpl local = intra(own, tag);
        try {
            ProcessGroup both =
                    new ProcessGroup(isFirst ? leaders : new int[] {leaders[1], leaders[0]}, processes.self());
            return InterCommFactory.join(
                    local,
                    leader,
                    local.rank() == leader ? meetingPlace(both, "between " + tag) : null,
                    isFirst ? 1 : 0,
                    0);
        } finally {
            local.free();
        }
    }

    /**
     * Returns a temporary communicator whose id is a hash of the group and the tag. Its context is internal, so it is
     * not registered and needs no freeing.
     */
    private CommImpl meetingPlace(ProcessGroup group, String tag) {
        if (group.rank() == Ranks.UNDEFINED) {
            throw new MpiException(MpiException.Reason.RANK, "this rank is not in the group");
        }
        ProcessTable processes = guard.runtime.transports.processes();
        String name = IntStream.of(group.peers)
                .mapToObj(processes::idOf)
                .map(id -> id.job() + ":" + id.rank() + " ")
                .collect(Collectors.joining("", "", requireNonNull(tag, "tag")));
        long id = ContextIds.from(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)));
        return new CommImpl(
                guard, new Context(guard.runtime.engine.ids(), id + Context.INTERNAL, group.rank(), group.peers), null);
    }
}
