package jmpi.internal.coll.exec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.ScratchBuffer;
import jmpi.internal.coll.algorithm.AllOperandsReduce;
import jmpi.internal.coll.hierarchy.HierarchicalAlgorithm;
import jmpi.internal.coll.hierarchy.InterCollective;
import jmpi.internal.coll.hierarchy.Stages;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;
import jmpi.internal.coll.shm.CollectiveSegment;
import jmpi.internal.coll.shm.DirectAlgorithm;
import jmpi.internal.engine.context.CallSignature;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.trace.CallEvent;
import jmpi.internal.engine.trace.Trace;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one collective call at a time. A blocking call runs each stage as it is planned. A nonblocking one plans
 * all stages by the same algorithms, and its schedule then advances whenever a transfer completes; it uses no segment,
 * since a segment's rounds must be taken in one order by all ranks.
 */
final class CollectiveExecutor implements Runnable, Stages.Executor {
    final CollectiveCall call;
    boolean isBusy;

    private final CollectiveEngine owner;
    private final Schedule schedule;
    private final ScratchBuffer inputCopy;
    private final Stages stages;

    private final FailureNotices notices;
    private final @Nullable ConsistencyCheck consistencyCheck;
    /** A request object whose completion has been reported, kept for reuse by the next call on the same team. */
    private @Nullable NonblockingCall spare;

    private int tag;
    private int signature;

    /** Null unless a nonblocking call is under way. */
    private @Nullable NonblockingCall started;

    /** A nonblocking call. */
    private final class NonblockingCall extends CompoundOperation {
        final Team team;
        int callTag;
        int callSignature;
        boolean isChecking;

        /** Once the call has failed, the transfers that may still touch its buffers. */
        final List<Transfer> unfinished = new ArrayList<>(0);

        NonblockingCall(Team team) {
            super(team.context.context(), Ranks.ANY);
            this.team = team;
        }

        @Override
        public void recycle() {
            if (failure() == null) {
                spare = this;
            }
        }

        @Override
        public int tag() {
            return callTag;
        }

        @Override
        public int signature() {
            return isChecking ? CallSignature.CHECK : callSignature;
        }

        @Override
        public void onUnreachable(MpiException cause) {
            if (failure() == null) {
                fail(cause);
                abandon(team, unfinished, cause);
            }
            List.copyOf(unfinished).forEach(transfer -> owner.progress.drain(transfer, cause));
            endFailedRun(unfinished);
            unfinished.clear();
            finishOnceDrained();
        }

        /**
         * Completes a failed call once its transfers are done. The executor is not recycled, because a transfer that it
         * was waiting for may still call {@link CollectiveExecutor#run()}.
         */
        void finishOnceDrained() {
            unfinished.removeIf(Transfer::isDone);
            if (!unfinished.isEmpty()) {
                waitsFor(unfinished.getFirst().peer());
                owner.progress.whenDone(unfinished.getFirst(), this::finishOnceDrained);
            } else if (!isDone()) {
                endFailedRun(unfinished);
                releaseBuffers();
                trim(0);
                team.onFinished();
                owner.progress.finish(this);
            }
        }
    }

    CollectiveExecutor(CollectiveEngine owner) {
        SharedHeap heap = owner.transports.host().heap();
        this.owner = owner;

        this.notices = owner.engine.faults.notices;
        this.call = new CollectiveCall(owner.reducer);
        this.schedule = new Schedule(owner.progress, call, heap);
        this.inputCopy = new ScratchBuffer(heap);
        this.stages = new Stages(this, call, schedule, owner.reducer, heap);
        this.consistencyCheck = owner.checks
                ? new ConsistencyCheck(owner.progress, owner.reducer, heap, owner.transports.processes())
                : null;
    }

    void run(Team team) {
        CallEvent event = Trace.begin();
        owner.engine.effects++;
        beginCall(team, team.nextTag());
        notices.collectives++;
        try {
            if (consistencyCheck != null) {
                consistencyCheck.plan(team, call).run(tag, CallSignature.CHECK);
                consistencyCheck.verify();
            }
            execute(team);
            owner.trace.end(event, call.collective.label(), team.context, call.root, Ranks.ANY, call.bytes);
            if (owner.engine.profiler != null) {
                owner.engine.profiler.traffic.onCollective(call.bytes);
            }
        } catch (Throwable e) {
            if (owner.errors.isSurvivable(e)) {
                List<Transfer> unfinished = new ArrayList<>();
                abandon(team, unfinished, e);
                unfinished.forEach(transfer -> owner.progress.drain(transfer, e));
                endFailedRun(unfinished);
            }
            throw e;
        } finally {
            notices.collectives--;
            finishCall();
        }
    }

    CompoundOperation start(Team team, int callTag) {
        beginCall(team, callTag);
        NonblockingCall task = spare != null && spare.team.equals(team) ? spare : new NonblockingCall(team);
        spare = null;
        task.done = false;
        task.lastCheckedNs = 0;
        task.callTag = tag;
        task.callSignature = signature;
        started = task;
        team.onStarted();
        advance(true);
        return task;
    }

    /** Goes on with a nonblocking call. */
    @Override
    public void run() {
        advance(false);
    }

    /** Carries out a whole call, or one stage of one, by the algorithm that the table chooses. */
    @Override
    public void dispatch(Team team, CollectiveCall part) {
        CollectiveSegment segment = started == null ? team.segment : null;
        Algorithm algorithm = owner.selector.select(part, segment != null, team.hosts);
        if (algorithm instanceof DirectAlgorithm direct) {
            requireNonNull(segment).run(direct, part, tag, signature);
        } else if (Reducer.roundsOnce(part.operation, part.element) && part.collective.reduces()) {
            AllOperandsReduce.INSTANCE.plan(part, schedule.of(part, team.context));
            endStage();
        } else if (algorithm instanceof ScheduledAlgorithm scheduled) {
            scheduled.plan(part, schedule.of(part, team.context));
            endStage();
        } else {
            ((HierarchicalAlgorithm) algorithm).run(part, requireNonNull(team.hosts), stages);
        }
    }

    @Override
    public void endStage() {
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
        if (consistencyCheck != null) {
            consistencyCheck.trim(mostBytes);
        }
    }

    private void execute(Team team) {
        owner.progress.checkFaults(team.context);
        if (call.isEmpty) {
            return;
        }
        if (call.overwritesInput) {
            call.send.moveTo(inputCopy);
        }
        if (call.algorithm instanceof ScheduledAlgorithm own) {
            own.plan(call, schedule.of(call, team.context));
            endStage();
        } else if (call.algorithm instanceof CommunicatorSetup setup) {
            setup.run(stages);
        } else if (call.operation == Predefined.AVG && !call.element.isHalf()) {
            average(team);
        } else {
            runStandard(team);
        }
    }

    private void runStandard(Team team) {
        if (team.ownGroup != null) {
            new InterCollective(call, team, team.ownGroup, stages).run();
        } else {
            dispatch(team, call);
        }
    }

    /** Sums by the usual algorithms, and then divides what this rank has got. */
    private void average(Team team) {
        // Read the length first, because the algorithm may split call.recv into several blocks.
        long bytes = call.recv.bytes(0);
        int operands = call.collective == Collective.SCAN
                ? call.rank + 1
                : call.collective == Collective.EXSCAN ? call.rank : call.size;
        runStandard(team);
        if (bytes > 0 && operands > 1) {
            schedule.of(call, team.context).divide(call.recv.memory(), call.recv.start(), bytes, operands);
            endStage();
        }
    }

    /**
     * Advances the nonblocking call. A survivable exception, such as one from a user's operation, fails the request
     * instead of escaping from whichever MPI call is making progress.
     */
    private void advance(boolean plans) {
        NonblockingCall running = requireNonNull(started);
        if (running.failure() != null) {
            return;
        }
        try {
            if (nextAwaited(running, plans) instanceof Transfer awaited) {
                running.waitsFor(awaited.peer());
                owner.progress.whenDone(awaited, this);
                return;
            }
        } catch (Throwable e) {
            if (!owner.errors.isSurvivable(e)) {
                throw e;
            }
            running.fail(
                    e instanceof MpiException known
                            ? known
                            : new MpiException(
                                    MpiException.Reason.OPERATION, call.collective.label() + " failed: " + e, e));
            abandon(running.team, running.unfinished, e);
            running.finishOnceDrained();
            return;
        }
        started = null;
        finishCall();
        running.team.onFinished();
        owner.progress.finish(running);
    }

    private @Nullable Transfer nextAwaited(NonblockingCall running, boolean isFirst) {
        boolean plans = isFirst;
        if (consistencyCheck != null && (isFirst || running.isChecking)) {
            running.isChecking = true;
            Schedule exchange = isFirst ? consistencyCheck.plan(running.team, call) : consistencyCheck.schedule;
            if (exchange.advance(tag, CallSignature.CHECK) instanceof Transfer awaited) {
                return awaited;
            }
            running.isChecking = false;
            consistencyCheck.verify();
            plans = true;
        }
        if (plans) {
            execute(running.team);
        }
        return schedule.advance(tag, signature);
    }

    private void beginCall(Team team, int callTag) {
        owner.engine.effects++;
        isBusy = true;
        tag = callTag;
        signature = call.signature(team.ownGroup != null);
        call.send.retain();
        call.recv.retain();
    }

    private void abandon(Team team, List<Transfer> unfinished, Throwable cause) {
        if (consistencyCheck != null) {
            consistencyCheck.schedule.abandon(unfinished);
        }
        schedule.abandon(unfinished);
        // Deaths and revocations reach all ranks anyway, and failing the team would also bar point-to-point calls.
        if (!CommunicatorFaults.isFault(cause)) {
            owner.fail(team);
        }
    }

    /** Scratch memory that a peer may still touch is given up for good. */
    private void endFailedRun(List<Transfer> drained) {
        boolean isScratchInUse = !drained.stream().allMatch(Transfer::isDone);
        if (consistencyCheck != null) {
            consistencyCheck.schedule.endFailedRun(isScratchInUse);
        }
        schedule.endFailedRun(isScratchInUse);
        if (isScratchInUse) {
            inputCopy.abandon();
            stages.abandon();
        }
    }

    private void finishCall() {
        releaseBuffers();
        owner.recycle(this);
    }

    private void releaseBuffers() {
        call.send.release();
        call.recv.release();
        call.clear();
        inputCopy.recycle();
        stages.finish();
    }
}
