package jmpi.internal.coll.hierarchy;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.ScratchBuffer;
import jmpi.internal.coll.schedule.Schedule;

/** Runs the one-level collectives that a call on two levels, or between two groups, is made of. */
public final class Stages {
    /** What carries out the whole call. */
    public interface Executor {
        /** Carries out a stage by the algorithm that the selection table chooses. */
        void dispatch(Team team, CollectiveCall stage);

        /** Ends a stage whose steps were planned by hand. */
        void endStage();
    }

    private final Executor executor;
    private final CollectiveCall whole;
    private final CollectiveCall stage;
    private final Schedule schedule;
    private final ScratchBuffer scratch;

    public Stages(Executor executor, CollectiveCall whole, Schedule schedule, Reducer reducer, SharedHeap heap) {
        this.executor = executor;
        this.whole = whole;
        this.stage = new CollectiveCall(reducer);
        this.schedule = schedule;
        this.scratch = new ScratchBuffer(heap);
    }

    /** Returns memory that lasts through all stages. A call may ask once. */
    Memory scratch(long bytes) {
        return scratch.take(bytes);
    }

    /** Returns the stage, for the caller to describe its buffers and {@link #run}. */
    public CollectiveCall begin(Collective collective, Team team, int root, long bytes) {
        stage.begin(collective, team.context, team.hostCount, root);
        stage.operation = whole.operation;
        return stage.varying(whole.element, bytes);
    }

    public void run(Team team) {
        executor.dispatch(team, stage);
    }

    void barrier(Team team) {
        begin(Collective.BARRIER, team, CollectiveCall.NO_ROOT, 0);
        run(team);
    }

    public void bcast(Team team, int root, Memory memory, long offset, long bytes) {
        begin(Collective.BCAST, team, root, bytes).recv.setEqual(memory, offset, bytes, 1);
        run(team);
    }

    /** Reduces to a root, or to all with {@link CollectiveCall#NO_ROOT}. */
    void reduce(Team team, int root, Memory in, long inOffset, Memory out, long outOffset, boolean inPlace) {
        begin(root == CollectiveCall.NO_ROOT ? Collective.ALLREDUCE : Collective.REDUCE, team, root, whole.bytes);
        stage.send.setEqual(in, inOffset, whole.bytes, 1);
        stage.recv.setEqual(out, outOffset, whole.bytes, 1);
        stage.inPlace = inPlace && stage.receives();
        run(team);
    }

    /** Moves data between two ranks of a team. */
    void transfer(Team team, int from, int to, Memory memory, long offset, long bytes) {
        if (team.context.rank() == from) {
            steps(team).send(to, memory, offset, bytes);
        } else if (team.context.rank() == to) {
            steps(team).receive(from, memory, offset, bytes);
        }
        runSteps();
    }

    /** Returns the schedule for a stage of single messages, which the caller plans and ends with {@link #runSteps}. */
    Schedule steps(Team team) {
        return schedule.of(stage, team.context);
    }

    void runSteps() {
        executor.endStage();
    }

    public void trim(long mostBytes) {
        scratch.trim(mostBytes);
    }

    public void finish() {
        if (stage.isDescribed) {
            stage.clear();
        }
        scratch.recycle();
    }

    public void abandon() {

        scratch.abandon();
        stage.clear();
    }
}
