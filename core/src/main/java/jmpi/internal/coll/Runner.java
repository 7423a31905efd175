package jmpi.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import jmpi.Counter;
import jmpi.MpiException;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.p2p.CallSignature;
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
    private int signature;

    /** Null unless a nonblocking call is under way. */
    private @Nullable Started started;

    /** A nonblocking call. */
    private final class Started extends Task {
        final Team team;
        final int callTag = tag;
        final int callSignature = signature;
        boolean isChecking;

        /** Once the call has failed, the transfers that may still touch its buffers. */
        final List<Transfer> unfinished = new ArrayList<>(0);

        Started(Team team) {
            super(team.context, Engine.ANY);
            this.team = team;
        }

        @Override
        public long envelope() {
            return callTag;
        }

        @Override
        public int signature() {
            return isChecking ? CallSignature.CHECK : callSignature;
        }

        @Override
        protected void onHopeless(MpiException cause) {
            if (failure() == null) {
                fail(cause);
                abandon(team, unfinished);
            }
            List.copyOf(unfinished).forEach(transfer -> owner.engine.drain(transfer, cause));
            unfinished.clear();
            finishOnceDrained();
        }

        /** The runner is not used again, since a transfer that it was waiting for may yet call it. */
        void finishOnceDrained() {
            unfinished.removeIf(Transfer::isDone);
            if (!unfinished.isEmpty()) {
                waitsFor(unfinished.getFirst().peer());
                owner.engine.whenDone(unfinished.getFirst(), this::finishOnceDrained);
            } else if (!isDone()) {
                releaseBuffers();
                trim(0);
                owner.engine.finish(this);
            }
        }
    }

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
        owner.engine.effects++;
        hold(team, team.nextTag());
        try {
            if (agreement != null) {
                agreement.plan(team, call).run(tag, CallSignature.CHECK);
                agreement.verify();
            }
            execute(team);
            Trace.end(event, call.collective.label(), team.context, call.root, Engine.ANY, call.bytes);
        } catch (Throwable e) {
            if (owner.isForeseen(e)) {
                List<Transfer> unfinished = new ArrayList<>();
                abandon(team, unfinished);
                unfinished.forEach(transfer -> owner.engine.drain(transfer, e));
            }
            throw e;
        } finally {
            letGo();
        }
    }

    Task start(Team team, int callTag) {
        hold(team, callTag);
        Started task = new Started(team);
        started = task;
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
            requireNonNull(board).run(direct, part, tag, signature);
        } else if (algorithm instanceof Algorithm.Scheduled scheduled) {
            scheduled.plan(part, schedule.of(part, team));
            endStage();
        } else {
            ((Algorithm.Hierarchical) algorithm).run(part, requireNonNull(team.hosts), stages);
        }
    }

    void endStage() {
        if (started == null) {
            schedule.run(tag, signature);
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
        if (running.failure() != null) {
            return;
        }
        try {
            if (nextAwaited(running, plans) instanceof Transfer awaited) {
                running.waitsFor(awaited.peer());
                owner.engine.whenDone(awaited, this);
                return;
            }
        } catch (Throwable e) {
            if (!owner.isForeseen(e)) {
                throw e;
            }
            running.fail(
                    e instanceof MpiException known
                            ? known
                            : new MpiException(
                                    MpiException.Reason.OPERATION, call.collective.label() + " failed: " + e, e));
            abandon(running.team, running.unfinished);
            running.finishOnceDrained();
            return;
        }
        started = null;
        letGo();
        owner.engine.finish(running);
    }

    private @Nullable Transfer nextAwaited(Started running, boolean isFirst) {
        boolean plans = isFirst;
        if (agreement != null && (isFirst || running.isChecking)) {
            running.isChecking = true;
            Schedule exchange = isFirst ? agreement.plan(running.team, call) : agreement.schedule;
            if (exchange.advance(tag, CallSignature.CHECK) instanceof Transfer awaited) {
                return awaited;
            }
            running.isChecking = false;
            agreement.verify();
            plans = true;
        }
        if (plans) {
            execute(running.team);
        }
        return schedule.advance(tag, signature);
    }

    private void hold(Team team, int callTag) {
        owner.engine.effects++;
        isBusy = true;
        tag = callTag;
        signature = call.signature(team.ownGroup != null);
        call.send.retain();
        call.recv.retain();
    }

    private void abandon(Team team, List<Transfer> unfinished) {
        if (agreement != null) {
            agreement.schedule.abandon(unfinished);
        }
        schedule.abandon(unfinished);
        inputCopy.abandon();
        stages.abandon();
        owner.fail(team);
    }

    private void letGo() {
        releaseBuffers();
        owner.giveBack(this);
    }

    private void releaseBuffers() {
        call.send.release();
        call.recv.release();
        call.clear();
        inputCopy.giveBack();
        stages.finish();
    }
}
