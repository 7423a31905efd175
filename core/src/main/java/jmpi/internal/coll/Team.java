package jmpi.internal.coll;

import jmpi.internal.p2p.Context;
import org.jspecify.annotations.Nullable;

/** The ranks of a communicator, as its collectives see them. */
public final class Team {
    final Context context;

    @Nullable
    Board board;

    private int calls;

    public Team(Context ofCommunicator) {
        this.context = ofCommunicator.forCollectives();
    }

    /** Each call has its own tag, so that ranks which are out of step cannot mix up two calls' messages. */
    int nextTag() {
        return calls++ & Integer.MAX_VALUE;
    }
}
