package jmpi;

import static java.util.Objects.requireNonNull;
import static jmpi.internal.coll.Call.NO_ROOT;

import java.util.List;
import jmpi.internal.coll.Team;
import jmpi.internal.p2p.Context;
import org.jspecify.annotations.Nullable;

/** The part of {@link Communicator} with the blocking collectives. */
abstract sealed class CollectiveCalls extends PointToPointCalls permits Communicator {
    final Team team;
    final Arguments arguments;
    private boolean inCollective;

    CollectiveCalls(Gate gate, Context own, Context peers, Arguments arguments) {
        super(gate, own, peers);
        this.arguments = arguments;
        this.team = arguments.team;
        team.owner = gate;
    }

    /**
     * Returns the forms of the collectives that start and return at once. All ranks start them in the same order as
     * their blocking calls, and never match one with a blocking form. Any number may be under way.
     */
    public Collectives<Request> nonblocking() {
        return new Collectives<>(
                arguments,
                description -> gate.call(() -> {
                    description.run();
                    return new Request(gate, session.collectives.start(team), Type.BYTE);
                }));
    }

    /**
     * Returns the forms of the collectives that only make a request. All ranks make them in the same order as their
     * other collectives, but may start them in any order.
     */
    public Collectives<PersistentRequest> persistent() {
        return new Collectives<>(
                arguments,
                description -> gate.call(() -> {
                    description.run();
                    int tag = team.nextPersistentTag();
                    return new PersistentRequest(gate, () -> {
                        description.run();
                        return new Request(gate, session.collectives.start(team, tag), Type.BYTE);
                    });
                }));
    }

    /** Returns once every rank has called it. */
    public void barrier() {
        call(Form.BARRIER, null, null, null, null, null, NO_ROOT);
    }

    /** Copies the root's buffer into every other rank's. */
    public void bcast(Buf buffer, int root) {
        call(Form.BCAST, null, null, buffer, null, null, root);
    }

    /**
     * Collects each rank's {@code send} in the root's {@code recv}, in rank order. For the in-place form, the root's
     * {@code send} is its own slice of {@code recv}.
     *
     * @param recv {@code size()} times as long as {@code send}; only the root's is used
     */
    public void gather(Buf send, @Nullable Buf recv, int root) {
        call(Form.GATHER, send, null, recv, null, null, root);
    }

    /** As {@link #gather}, into blocks that vary. Only the root's {@code recv} and {@code blocks} are used. */
    public void gatherv(Buf send, @Nullable Buf recv, @Nullable Blocks blocks, int root) {
        call(Form.GATHERV, send, null, recv, blocks, null, root);
    }

    /**
     * Deals the root's {@code send} out to the ranks' {@code recv}, in rank order. For the in-place form, the root's
     * {@code recv} is its own slice of {@code send}.
     *
     * @param send {@code size()} times as long as {@code recv}; only the root's is used
     */
    public void scatter(@Nullable Buf send, Buf recv, int root) {
        call(Form.SCATTER, send, null, recv, null, null, root);
    }

    /** As {@link #scatter}, from blocks that vary. Only the root's {@code send} and {@code blocks} are used. */
    public void scatterv(@Nullable Buf send, @Nullable Blocks blocks, Buf recv, int root) {
        call(Form.SCATTERV, send, blocks, recv, null, null, root);
    }

    /** As {@link #gather}, with every rank getting the result. */
    public void allGather(Buf send, Buf recv) {
        call(Form.ALLGATHER, send, null, recv, null, null, NO_ROOT);
    }

    /** As {@link #allGather(Buf, Buf)}, into blocks that vary. Their counts must be the same on all ranks. */
    public void allGatherv(Buf send, Buf recv, Blocks blocks) {
        call(Form.ALLGATHER, send, null, recv, requireNonNull(blocks), null, NO_ROOT);
    }

    /** Sends the i-th of {@code size()} equal blocks to rank i, and receives the i-th from it. */
    public void allToAll(Buf send, Buf recv) {
        call(Form.ALLTOALL, send, null, recv, null, null, NO_ROOT);
    }

    /** As {@link #allToAll(Buf, Buf)}, with blocks that vary. Each block must be as long as its receiver expects. */
    public void allToAllv(Buf send, Blocks sendBlocks, Buf recv, Blocks recvBlocks) {
        call(Form.ALLTOALLV, send, sendBlocks, recv, recvBlocks, null, NO_ROOT);
    }

    /**
     * As {@link #allToAllv}, with a buffer of any type for each rank. Lengths are checked, but types are not. For the
     * in-place form, both lists are the same.
     */
    public void allToAllw(List<Buf> send, List<Buf> recv) {
        callEach(false, send, recv);
    }

    /**
     * Combines the ranks' {@code send} buffers element by element, in rank order, into the root's {@code recv}.
     *
     * @param recv as long as {@code send}; only the root's is used
     */
    public void reduce(Buf send, @Nullable Buf recv, Op op, int root) {
        call(Form.REDUCE, send, null, recv, null, op, root);
    }

    /** As {@link #reduce(Buf, Buf, Op, int)}, with every rank getting the same bits. */
    public void allReduce(Buf send, Buf recv, Op op) {
        call(Form.ALLREDUCE, send, null, recv, null, op, NO_ROOT);
    }

    /**
     * Reduces {@code send}, and gives the i-th of the result's {@code size()} equal blocks to rank i. For the in-place
     * form, {@code recv} is any slice of {@code send}.
     */
    public void reduceScatterBlock(Buf send, Buf recv, Op op) {
        call(Form.REDUCE_SCATTER, send, null, recv, null, op, NO_ROOT);
    }

    /**
     * As {@link #reduceScatterBlock}, with blocks that vary. They must lie end to end, and be the same on all ranks.
     */
    public void reduceScatter(Buf send, Blocks blocks, Buf recv, Op op) {
        call(Form.REDUCE_SCATTER, send, requireNonNull(blocks), recv, null, op, NO_ROOT);
    }

    final void call(
            Form form,
            @Nullable Buf send,
            @Nullable Blocks sendBlocks,
            @Nullable Buf recv,
            @Nullable Blocks recvBlocks,
            @Nullable Op op,
            int root) {
        long effects = session.enter();
        try {
            gate.checkUsable();
            arguments.describe(form, send, sendBlocks, recv, recvBlocks, op, root);
            runDescribed();
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    final void callEach(boolean amongNeighbors, List<Buf> send, List<Buf> recv) {
        gate.run(() -> {
            arguments.describeEach(amongNeighbors, send, recv);
            runDescribed();
        });
    }

    final void checkNoCollectiveRuns() {
        if (inCollective) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "another thread is in a collective on this communicator; give each thread its own dup()");
        }
    }

    final void runDescribed() {
        checkNoCollectiveRuns();
        inCollective = true;
        try {
            session.collectives.run(team);
        } finally {
            inCollective = false;
        }
    }
}
