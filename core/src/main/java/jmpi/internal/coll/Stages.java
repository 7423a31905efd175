package jmpi.internal.coll;

import jmpi.internal.memory.Memory;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.p2p.Engine;
import jmpi.internal.reduce.Reducer;

/** Runs the one-level collectives that a {@link Algorithm.Hierarchical} call is made of. */
public final class Stages {
    private final Collectives collectives;
    private final Call whole;
    private final Call stage;
    private final Schedule schedule;
    private final Scratch scratch;

    Stages(Collectives collectives, Engine engine, Reducer reducer, SharedHeap heap, Call whole) {
        this.collectives = collectives;
        this.whole = whole;
        this.stage = new Call(reducer);
        this.schedule = new Schedule(engine, stage, new Scratch(heap));
        this.scratch = new Scratch(heap);
    }

    /** Returns memory that lasts through all stages. A call may ask once. */
    Memory scratch(long bytes) {
        return scratch.take(bytes);
    }

    /** Returns the stage, for the caller to describe its buffers and {@link #run}. */
    Call begin(Collective collective, Team team, int root, long bytes) {
        stage.begin(collective, team.context, root);
        stage.operation = whole.operation;
        return stage.varying(whole.element, bytes);
    }

    void run(Team team) {
        collectives.dispatch(team, stage, schedule);
    }

    void barrier(Team team) {
        begin(Collective.BARRIER, team, Call.NO_ROOT, 0);
        run(team);
    }

    void bcast(Team team, int root, Memory memory, long offset, long bytes) {
        begin(Collective.BCAST, team, root, bytes).recv.setEqual(memory, offset, bytes, 1);
        run(team);
    }

    /** Reduces to a root, or to all with {@link Call#NO_ROOT}. */
    void reduce(Team team, int root, Memory in, long inOffset, Memory out, long outOffset, boolean inPlace) {
        begin(root == Call.NO_ROOT ? Collective.ALLREDUCE : Collective.REDUCE, team, root, whole.bytes);
        stage.send.setEqual(in, inOffset, whole.bytes, 1);
        stage.recv.setEqual(out, outOffset, whole.bytes, 1);
        stage.inPlace = inPlace && stage.receives();
        run(team);
    }

    /** Moves data between two ranks of a team, all of whose ranks must call it. */
    void hand(Team team, int from, int to, Memory memory, long offset, long bytes) {
        begin(whole.collective, team, from, bytes);
        if (stage.rank == from) {
            schedule.send(to, memory, offset, bytes);
        } else if (stage.rank == to) {
            schedule.receive(from, memory, offset, bytes);
        }
        schedule.run(team.context, team.nextTag());
    }

    void finish() {
        stage.clear();
        scratch.giveBack();
    }

    void abandon() {
        schedule.abandon();
        scratch.abandon();
        stage.clear();
    }
}
