package jmpi.internal.coll;

import static java.util.Objects.requireNonNull;

import jmpi.Counter;
import jmpi.MpiException;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Task;
import jmpi.internal.p2p.Transfer;
import jmpi.internal.stats.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one collective call at a time. A blocking call runs each stage as it is planned. A nonblocking one plans
 * all stages by the same algorithms, and its schedule then advances whenever a transfer completes; it uses no board,
 * since a board's rounds must be taken in one order by all ranks.
 */
final class Runner implements Runnable {
    final Call call;
    boolean isBusy;

    private final Runners owner;
    private final Schedule schedule;
    private final Scratch inputCopy;
    private final Stages stages;
    private final Counters counters;
    private final @Nullable Agreement agreement;
    private int tag;

    /** Null unless a nonblocking call is under way. */
    private @Nullable Started started;

    private record Started(Team team, Task task) {}

    Runner(Runners owner) {
        SharedHeap heap = owner.links.host().heap();
        this.owner = owner;
        this.counters = owner.links.counters();
        this.call = new Call(owner.reducer);
        this.schedule = new Schedule(owner.engine, call, heap);
        this.inputCopy = new Scratch(heap);
        this.stages = new Stages(this, schedule, owner.reducer, heap);
        this.agreement = owner.checks ? new Agreement(owner.engine, owner.reducer, heap) : null;
    }

    void run(Team team) {
        CallEvent event = Trace.begin();
        hold();
        try {
            if (agreement != null && call.neighbors == null && team.ownGroup == null) {
                agreement.verify(team, call);
            }
            tag = team.nextTag();
            execute(team);
            Trace.end(event, call.collective.label(), team.context, call.root, Engine.ANY, call.bytes);
        } catch (RuntimeException | Error e) {
            abandon(team);
            throw e;
        } finally {
            letGo();
        }
    }

    Task start(Team team, int callTag) {
        Task task = new Task(team.context, Engine.ANY);
        started = new Started(team, task);
        tag = callTag;
        hold();
        advance(true);
        return task;
    }

    /** Goes on with a nonblocking call. */
    @Override
    public void run() {
        advance(false);
    }

    /** Carries out a whole call, or one stage of one, by the algorithm that the table chooses. */
    void dispatch(Team team, Call part) {
        Board board = started == null ? team.board : null;
        Algorithm algorithm = owner.selector.select(part, board != null, team.hosts);
        if (algorithm instanceof Algorithm.Direct direct) {
            counters.add(Counter.DIRECT_COLLECTIVES, 1);
            requireNonNull(board).run(direct, part);
        } else if (algorithm instanceof Algorithm.Scheduled scheduled) {
            scheduled.plan(part, schedule.of(part, team));
            endStage();
        } else {
            ((Algorithm.Hierarchical) algorithm).run(part, requireNonNull(team.hosts), stages);
        }
    }

    void endStage() {
        if (started == null) {
            schedule.run(tag);
        } else {
            schedule.await();
        }
    }

    void trim(long mostBytes) {
        schedule.trim(mostBytes);
        inputCopy.trim(mostBytes);
        stages.trim(mostBytes);
        if (agreement != null) {
            agreement.trim(mostBytes);
        }
    }

    private void execute(Team team) {
        if (call.isEmpty) {
            return;
        }
        if (call.overwritesInput) {
            call.send.moveTo(inputCopy);
        }
        if (call.neighbors != null) {
            call.neighbors.plan(call, schedule.of(call, team));
            endStage();
        } else if (call.setup != null) {
            call.setup.run(stages);
        } else if (team.ownGroup != null) {
            new BetweenGroups(call, team, team.ownGroup, stages).run();
        } else {
            dispatch(team, call);
        }
    }

    /** What a user's operation throws belongs to the request, not to the call that happens to make progress. */
    private void advance(boolean plans) {
        Started running = requireNonNull(started);
        try {
            if (plans) {
                execute(running.team);
            }
            if (schedule.advance(tag) instanceof Transfer awaited) {
                running.task.waitsFor(awaited.peer());
                owner.engine.whenDone(awaited, this);
                return;
            }
        } catch (RuntimeException | Error e) {
            running.task.fail(
                    e instanceof MpiException known
                            ? known
                            : new MpiException(
                                    MpiException.Reason.OPERATION, call.collective.label() + " failed: " + e, e));
            abandon(running.team);
        }
        started = null;
        letGo();
        owner.engine.finish(running.task);
    }

    private void hold() {
        isBusy = true;
        call.send.retain();
        call.recv.retain();
    }

    private void abandon(Team team) {
        schedule.abandon();
        inputCopy.abandon();
        stages.abandon();
        if (team.owner != null) {
            team.owner.onCollectiveFailure();
        }
    }

    private void letGo() {
        call.send.release();
        call.recv.release();
        call.clear();
        inputCopy.giveBack();
        stages.finish();
        owner.giveBack(this);
    }
}
