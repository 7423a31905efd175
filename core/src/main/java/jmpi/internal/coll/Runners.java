package jmpi.internal.coll;

import java.util.ArrayDeque;
import jmpi.MpiException;
import jmpi.internal.links.Links;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Task;
import jmpi.internal.reduce.Reducer;

/** Runs a rank's collective calls. Each call that is under way has a {@link Runner} of its own. */
public final class Runners {
    private static final int MAX_SPARES = 64;

    /** Only the spare that is used next keeps more scratch memory than this. */
    private static final long SPARE_SCRATCH_BYTES = 64 << 10;

    final Engine engine;
    final Reducer reducer;
    final Links links;
    final Selector selector;
    final boolean checks;

    private final Boards boards;
    private final Teams teams;
    private final ArrayDeque<Runner> spares = new ArrayDeque<>();

    /** The runner of the next call, which a program with one call at a time always gets back. */
    private Runner next;

    public Runners(Engine engine, Reducer reducer, Links links, Selector selector, boolean checks) {
        this.engine = engine;
        this.reducer = reducer;
        this.links = links;
        this.selector = selector;
        this.checks = checks;
        this.boards = new Boards(engine, links.host());
        this.teams = new Teams(links.placement());
        this.next = new Runner(this);
    }

    public Teams teams() {
        return teams;
    }

    public Boards boards() {
        return boards;
    }

    /**
     * Returns the call for the caller to fill in, and to {@link #run} or {@link #start} before it waits for anything.
     */
    public Call begin(Collective collective, Team team, int root) {
        if (next.isBusy) {
            next = spares.isEmpty() ? new Runner(this) : spares.removeLast();
        }
        next.call.begin(collective, team, root);
        return next.call;
    }

    /**
     * Tells whether a throwable is one that jmpi's code is written to survive: its own, that of memory which another
     * thread has closed, or one from a user's operation.
     */
    public boolean isForeseen(Throwable thrown) {
        return thrown instanceof MpiException
                || thrown instanceof IllegalStateException
                || (reducer.isFromUserCode(thrown) && !(thrown instanceof VirtualMachineError));
    }

    /** Makes a team unusable here, and ends the waits of its other ranks for this one. */
    public void fail(Team team) {
        engine.failCollectives(team.context.context());
        if (team.owner != null) {
            team.owner.onCollectiveFailure();
        }
    }

    /** Starts the call that was described, under the team's next tag. */
    public Task start(Team team) {
        engine.effects++;
        return start(team, team.nextTag());
    }

    public void run(Team team) {
        next.run(team);
    }

    public Task start(Team team, int tag) {
        return next.start(team, tag);
    }

    @SuppressWarnings("ReferenceEquality")
    void giveBack(Runner runner) {
        runner.isBusy = false;
        if (runner == next) {
            return;
        }
        boolean kept = spares.size() < MAX_SPARES;
        runner.trim(kept ? SPARE_SCRATCH_BYTES : 0);
        if (kept) {
            spares.addLast(runner);
        }
    }
}
