package jmpi.internal.coll.exec;

import java.util.ArrayDeque;
import java.util.Arrays;
import jmpi.internal.base.errors.ErrorRule;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.algorithm.ScalarAllreduce;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.coll.hierarchy.TeamFactory;
import jmpi.internal.coll.select.Selector;
import jmpi.internal.coll.shm.CollectiveSegment;
import jmpi.internal.coll.shm.SegmentPool;
import jmpi.internal.coll.shm.ShortCollectives;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.engine.trace.Trace;
import jmpi.internal.transport.routing.Transports;
import org.jspecify.annotations.Nullable;

/** Runs a rank's collective calls. Each call that is under way has a {@link CollectiveExecutor} of its own. */
public final class CollectiveEngine {
    private static final int MAX_SPARES = 64;

    /** The most scratch memory that a spare executor keeps. {@link #next} is exempt. */
    private static final long SPARE_SCRATCH_BYTES = 64 << 10;

    final MessageEngine engine;
    final ProgressEngine progress;
    final Reducer reducer;
    final ErrorRule errors;
    final Trace trace;
    final Transports transports;
    final Selector selector;
    final boolean checks;

    private final SegmentPool segments;
    private final TeamFactory teams;
    private final ArrayDeque<CollectiveExecutor> spares = new ArrayDeque<>();

    /** The executor of the next call, which a program with one call at a time always gets back. */
    private CollectiveExecutor next;

    public CollectiveEngine(
            ProgressEngine progress,
            Reducer reducer,
            ErrorRule errors,
            Transports transports,
            Selector selector,
            boolean checks) {
        this.progress = progress;
        this.engine = progress.engine;
        this.reducer = reducer;
        this.errors = errors;
        this.trace = new Trace(engine.self(), engine.ids());
        this.transports = transports;
        this.selector = selector;
        this.checks = checks;
        this.segments = new SegmentPool(progress, transports.host(), transports.processes(), transports.counters());
        engine.faults.notices.addListener(segments);
        this.teams = new TeamFactory(transports.processes());
        this.next = new CollectiveExecutor(this);
    }

    public TeamFactory teams() {
        return teams;
    }

    /** Returns the team's fast path for short calls, or null if it spans hosts or {@code JMPI_CHECK} is set. */
    public @Nullable ShortCollectives shortCollectivesOf(Team team) {
        if (checks || team.hostCount != 1) {
            return null;
        }
        long[] mostBytes = new long[Collective.values().length];
        Arrays.fill(mostBytes, -1);
        for (Collective collective : ShortCollectives.COLLECTIVES) {
            mostBytes[collective.number] = selector.mostDirectBytes(collective, team.context.size());
        }
        return new ShortCollectives(reducer, transports.host().heap(), team.context, mostBytes);
    }

    /**
     * Returns the fast path for a scalar allreduce, or null. It needs one rank on each host, no {@code JMPI_CHECK}, and
     * recursive doubling as the selected algorithm.
     */
    public @Nullable ScalarAllreduce scalarAllreduceOf(Team team) {
        int ranks = team.context.size();
        return !checks && ranks > 1 && team.hostCount == ranks && selector.doublesScalars(ranks)
                ? new ScalarAllreduce(progress, team.context)
                : null;
    }

    public SegmentPool segments() {
        return segments;
    }

    /**
     * Returns the call for the caller to fill in, and to {@link #run} or {@link #start} before it waits for anything.
     */
    public CollectiveCall begin(Collective collective, Team team, int root) {
        if (next.isBusy) {
            next = spares.isEmpty() ? new CollectiveExecutor(this) : spares.removeLast();
        }
        next.call.begin(collective, team.context, team.hostCount, root);
        return next.call;
    }

    /** Gives back the segment of a communicator that is freed. */
    public void detachSegment(Team whole) {
        if (whole.onHost() instanceof Team team && team.segment instanceof CollectiveSegment segment) {
            team.segment = null;
            segments.detach(segment);
        }
    }

    /** Makes a team unusable here, and ends the waits of its other ranks for this one. */
    public void fail(Team team) {
        engine.failCollectives(team.context.context());
        if (team.owner != null) {
            team.owner.onCollectiveFailure();
        }
    }

    /** Starts the call that was described, under the team's next tag. */
    public CompoundOperation start(Team team) {
        engine.effects++;
        return start(team, team.nextTag());
    }

    public void run(Team team) {
        next.run(team);
    }

    public CompoundOperation start(Team team, int tag) {
        return next.start(team, tag);
    }

    @SuppressWarnings("ReferenceEquality")
    void recycle(CollectiveExecutor executor) {
        executor.isBusy = false;
        if (executor == next) {
            return;
        }
        boolean kept = spares.size() < MAX_SPARES;
        executor.trim(kept ? SPARE_SCRATCH_BYTES : 0);
        if (kept) {
            spares.addLast(executor);
        }
    }
}
