package jmpi.internal.coll;

import jmpi.internal.p2p.Context;
import jmpi.internal.spi.Placement;
import org.jspecify.annotations.Nullable;

/** The ranks of a communicator, or of one level of it, as collectives see them. */
public final class Team {
    final Context context;
    final @Nullable Hosts hosts;

    @Nullable
    Board board;

    private int calls;

    Team(Context context, @Nullable Hosts hosts) {
        this.context = context;
        this.hosts = hosts;
    }

    public static Team of(Context communicator, Placement placement) {
        return new Team(communicator.forCollectives(), Hosts.of(communicator, placement));
    }

    /** Returns the team that a board would serve: this one, or its ranks on this host. */
    Team onHost() {
        return hosts == null ? this : hosts.local;
    }

    /** Each call has its own tag, so that ranks which are out of step cannot mix up two calls' messages. */
    int nextTag() {
        return calls++ & Integer.MAX_VALUE;
    }
}
