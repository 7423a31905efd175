package jmpi;

import jmpi.internal.coll.Call;
import jmpi.internal.coll.Collective;
import jmpi.internal.p2p.Context;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} with the collectives that combine data. */
abstract sealed class ReductionCalls extends DataMovementCalls permits ScalarCalls {
    ReductionCalls(Session session, Context context) {
        super(session, context);
    }

    /**
     * Combines the ranks' {@code send} buffers element by element, in rank order, into the root's {@code recv}.
     *
     * @param recv as long as {@code send}; only the root's is used
     */
    public void reduce(Buf send, @Nullable Buf recv, Op op, int root) {
        Call call = begin(Collective.REDUCE, root);
        if (rank() == root) {
            combine(call, send, atRoot(recv, "recv"), op);
        } else {
            sending(call, send);
            call.operation = op.on(send, send);
            run(call.sized(send.element, send.bytes));
        }
    }

    /** The in-place {@link #reduce(Buf, Buf, Op, int)}: the result replaces the root's buffer, and the others' stay. */
    public void reduce(Buf buffer, Op op, int root) {
        reduce(buffer, buffer, op, root);
    }

    /** As {@link #reduce(Buf, Buf, Op, int)}, with every rank getting the same bits. */
    public void allReduce(Buf send, Buf recv, Op op) {
        combine(begin(Collective.ALLREDUCE), send, recv, op);
    }

    /** The in-place {@link #allReduce(Buf, Buf, Op)}. */
    public void allReduce(Buf buffer, Op op) {
        allReduce(buffer, buffer, op);
    }

    /**
     * Reduces {@code send}, and gives the i-th of the result's {@code size()} equal blocks to rank i. For the in-place
     * form, {@code recv} is any slice of {@code send}.
     */
    public void reduceScatterBlock(Buf send, Buf recv, Op op) {
        combineAndScatter(send, null, recv, op);
    }

    /**
     * As {@link #reduceScatterBlock}, with blocks that vary. They must lie end to end, and be the same on all ranks.
     */
    public void reduceScatter(Buf send, Blocks blocks, Buf recv, Op op) {
        if (!blocks.packed) {
            throw new MpiException(
                    MpiException.Reason.COUNT, "blocks must lie end to end from offset 0, but are " + blocks);
        }
        combineAndScatter(send, blocks, recv, op);
    }

    /** Gives each rank the reduction over the ranks up to and including itself. */
    public void scan(Buf send, Buf recv, Op op) {
        combine(begin(Collective.SCAN), send, recv, op);
    }

    /** The in-place {@link #scan(Buf, Buf, Op)}. */
    public void scan(Buf buffer, Op op) {
        scan(buffer, buffer, op);
    }

    /** Gives each rank the reduction over the ranks below it. Rank 0's {@code recv} stays as it is. */
    public void exScan(Buf send, Buf recv, Op op) {
        combine(begin(Collective.EXSCAN), send, recv, op);
    }

    /** The in-place {@link #exScan(Buf, Buf, Op)}. */
    public void exScan(Buf buffer, Op op) {
        exScan(buffer, buffer, op);
    }

    private void combine(Call call, Buf send, Buf recv, Op op) {
        sending(call, send);
        receiving(call, recv);
        call.operation = op.on(send, recv);
        recv.checkHolds("recv", send, 1);
        call.inPlace = send.checkSameOrApart("send", recv, "recv");
        run(call.sized(send.element, send.bytes));
    }

    private void combineAndScatter(Buf send, @Nullable Blocks blocks, Buf recv, Op op) {
        Call call = begin(Collective.REDUCE_SCATTER);
        send.checkReadable("send");
        receiving(call, recv);
        call.operation = op.on(send, recv);
        blocksLike(call.send, send, "send", blocks, recv, "recv");
        call.overwritesInput = send.overlaps(recv);
        run(call.sized(send.element, call.send.largestBytes()));
    }
}
