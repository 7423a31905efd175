package jmpi.internal.coll.args;

import static java.util.Objects.requireNonNull;

import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferChecks;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.algorithm.Neighbors;
import jmpi.internal.coll.exec.CollectiveEngine;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/** The arguments of a collective within one group. */
public final class IntraArguments extends CollectiveArguments {
    private final @Nullable Neighbors neighbors;

    public IntraArguments(
            CollectiveEngine collectives, BufferChecks buffers, Context context, @Nullable Neighbors neighbors) {
        super(collectives, buffers, collectives.teams().of(context), context);
        this.neighbors = neighbors;
    }

    @Override
    public void describe(
            CollectiveVariant variant,
            @Nullable BufferDescriptor send,
            @Nullable BlockLayout sendBlocks,
            @Nullable BufferDescriptor recv,
            @Nullable BlockLayout recvBlocks,
            @Nullable ReduceOp op,
            int root) {
        if (variant.hasRoot) {
            ArgumentChecks.checkRank("root", root, peers);
        }
        CollectiveCall call = collectives.begin(variant.collective, team, root);
        switch (variant) {
            case BARRIER -> {}
            case BCAST ->
                bcast(call, rank == root ? buffers.readable(recv, "buffer") : buffers.writable(recv, "buffer"));
            case GATHER, GATHERV ->
                gather(
                        call,
                        variant == CollectiveVariant.GATHERV,
                        buffers.readable(send, "send"),
                        recv,
                        recvBlocks,
                        root);
            case SCATTER, SCATTERV ->
                scatter(
                        call,
                        variant == CollectiveVariant.SCATTERV,
                        send,
                        sendBlocks,
                        buffers.writable(recv, "recv"),
                        root);
            case ALLGATHER -> allGather(call, buffers.readable(send, "send"), requireNonNull(recv, "recv"), recvBlocks);
            case ALLGATHER_IN_PLACE ->
                allGather(
                        call, ownBlock(buffers.writable(recv, "buffer"), recvBlocks), requireNonNull(recv), recvBlocks);
            case ALLTOALL -> allToAll(call, buffers.readable(send, "send"), buffers.writable(recv, "recv"));
            case ALLTOALLV ->
                allToAllv(call, buffers.readable(send, "send"), sendBlocks, buffers.writable(recv, "recv"), recvBlocks);
            case REDUCE -> reduce(call, buffers.readable(send, "send"), recv, requireNonNull(op, "op"), root);
            case ALLREDUCE, SCAN, EXSCAN ->
                combine(call, buffers.readable(send, "send"), buffers.writable(recv, "recv"), requireNonNull(op, "op"));
            case REDUCE_SCATTER ->
                reduceScatter(
                        call,
                        buffers.readable(send, "send"),
                        sendBlocks,
                        buffers.writable(recv, "recv"),
                        requireNonNull(op, "op"));
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> {
                Neighbors around = amongNeighbors(call);
                int sends = variant == CollectiveVariant.NEIGHBOR_ALLGATHER ? 1 : around.outDegree();
                exchange(
                        call,
                        requireNonNull(send, "send"),
                        sendBlocks,
                        sends,
                        requireNonNull(recv, "recv"),
                        recvBlocks,
                        around.inDegree());
                recv.checkTypeMatches("recv", send, 0);
            }
        }
    }

    @Override
    public void describeEach(boolean amongNeighbors, List<BufferDescriptor> send, List<BufferDescriptor> recv) {
        CollectiveCall call = collectives.begin(Collective.ALLTOALLV, team, CollectiveCall.NO_ROOT);
        if (amongNeighbors) {
            Neighbors around = amongNeighbors(call);
            each(call, send, around.outDegree(), recv, around.inDegree());
        } else {
            each(call, send, peers, recv, peers);
            recv.get(rank).checkHolds("this rank's own buffer in recv", send.get(rank), 1);
        }
    }

    private Neighbors amongNeighbors(CollectiveCall call) {
        if (neighbors == null) {
            throw noTopology();
        }
        call.algorithm = neighbors;
        return neighbors;
    }

    private static void bcast(CollectiveCall call, BufferDescriptor buffer) {
        whole(call.send, buffer);
        whole(call.recv, buffer);
        call.sized(buffer.element, buffer.bytes);
    }

    private void gather(
            CollectiveCall call,
            boolean varies,
            BufferDescriptor send,
            @Nullable BufferDescriptor recv,
            @Nullable BlockLayout blocks,
            int root) {
        whole(call.send, send);
        if (rank == root) {
            gatherInto(
                    call,
                    send,
                    ArgumentChecks.atRoot(recv, "recv"),
                    varies ? ArgumentChecks.atRoot(blocks, "blocks") : null);
        }
        call.varying(send.element, varies ? 0 : send.bytes);
    }

    private void scatter(
            CollectiveCall call,
            boolean varies,
            @Nullable BufferDescriptor send,
            @Nullable BlockLayout blocks,
            BufferDescriptor recv,
            int root) {
        whole(call.recv, recv);
        if (rank == root) {
            BufferDescriptor all = buffers.readable(ArgumentChecks.atRoot(send, "send"), "send");
            blocksLike(call.send, all, "send", varies ? ArgumentChecks.atRoot(blocks, "blocks") : null, recv, "recv");
            call.inPlace = recv.overlaps(all) && isOwnBlock(recv, "recv", call.send, "send");
        }
        call.varying(recv.element, varies ? 0 : recv.bytes);
    }

    private void allGather(
            CollectiveCall call, BufferDescriptor send, BufferDescriptor recv, @Nullable BlockLayout blocks) {
        whole(call.send, send);
        gatherInto(call, send, recv, blocks);
        call.sized(recv.element, blocks == null ? send.bytes : call.recv.largestBytes());
    }

    private BufferDescriptor ownBlock(BufferDescriptor buffer, @Nullable BlockLayout blocks) {
        if (blocks == null) {
            long count = blockCount(buffer, "buffer", peers);
            return buffer.slice(rank * count, count);
        }
        blocks.checkFits("blocks", buffer, peers);
        long count = blocks.count(rank);
        return buffer.slice(count == 0 ? 0 : blocks.offset(rank), count);
    }

    private void allToAll(CollectiveCall call, BufferDescriptor send, BufferDescriptor recv) {
        long blockBytes = blockCount(send, "send", peers) * send.type.size;
        recv.checkHolds("recv", send, 1);
        recv.checkTypeMatches("recv", send, blockBytes);
        call.send.setEqual(send.memory, send.offset, blockBytes, peers);
        call.recv.setEqual(recv.memory, recv.offset, blockBytes, peers);
        call.overwritesInput = send.overlaps(recv);
        call.sized(recv.element, blockBytes);
    }

    private void allToAllv(
            CollectiveCall call,
            BufferDescriptor send,
            @Nullable BlockLayout sendBlocks,
            BufferDescriptor recv,
            @Nullable BlockLayout recvBlocks) {
        divide(call.send, send, "send", requireNonNull(sendBlocks, "sendBlocks"), "sendBlocks", peers);
        divide(call.recv, recv, "recv", requireNonNull(recvBlocks, "recvBlocks"), "recvBlocks", peers);
        recv.checkTypeMatches("recv", send, call.send.bytes(rank));
        if (call.recv.bytes(rank) != call.send.bytes(rank)) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "this rank's own block has count " + sendBlocks.count(rank) + " in sendBlocks but "
                            + recvBlocks.count(rank) + " in recvBlocks");
        }
        call.overwritesInput = send.overlaps(recv);
        call.varying(recv.element, 0);
    }

    private void reduce(
            CollectiveCall call, BufferDescriptor send, @Nullable BufferDescriptor recv, ReduceOp op, int root) {
        if (rank == root) {
            combine(call, send, buffers.writable(ArgumentChecks.atRoot(recv, "recv"), "recv"), op);
        } else {
            whole(call.send, send);
            call.operation = op.on(send, send);
            call.sized(send.element, send.bytes);
        }
    }

    private static void combine(CollectiveCall call, BufferDescriptor send, BufferDescriptor recv, ReduceOp op) {
        whole(call.send, send);
        whole(call.recv, recv);
        call.operation = op.on(send, recv);
        recv.checkHolds("recv", send, 1);
        call.inPlace = send.checkSameOrApart("send", recv, "recv");
        call.sized(send.element, send.bytes);
    }

    private void reduceScatter(
            CollectiveCall call,
            BufferDescriptor send,
            @Nullable BlockLayout blocks,
            BufferDescriptor recv,
            ReduceOp op) {
        checkPacked(blocks);
        whole(call.recv, recv);
        call.operation = op.on(send, recv);
        blocksLike(call.send, send, "send", blocks, recv, "recv");
        call.overwritesInput = send.overlaps(recv);
        call.sized(send.element, call.send.largestBytes());
    }

    private void gatherInto(
            CollectiveCall call, BufferDescriptor send, BufferDescriptor recv, @Nullable BlockLayout blocks) {
        blocksLike(call.recv, buffers.writable(recv, "recv"), "recv", blocks, send, "send");
        call.inPlace = send.overlaps(recv) && isOwnBlock(send, "send", call.recv, "recv");
    }

    /** Describes {@code all} as one block for each rank, of which this rank's matches {@code own}. */
    private void blocksLike(
            BufferLayout layout,
            BufferDescriptor all,
            String allName,
            @Nullable BlockLayout blocks,
            BufferDescriptor own,
            String ownName) {
        if (blocks == null) {
            all.checkHolds(allName, own, peers);
            layout.setEqual(all.memory, all.offset, own.bytes, peers);
            return;
        }
        divide(layout, all, allName, blocks, "blocks", peers);
        all.checkTypeMatches(allName, own, own.bytes);
        own.checkIsBlock(ownName, layout.bytes(rank));
    }

    /** Checks that {@code own} is this rank's block or lies outside all blocks, and tells which. */
    private boolean isOwnBlock(BufferDescriptor own, String ownName, BufferLayout all, String allName) {
        if (own.startsAt(all.memory(), all.offset(rank))) {
            return true;
        }
        for (int i = 0; i < peers; i++) {
            if (own.overlaps(all.memory(), all.offset(i), all.bytes(i))) {
                throw new MpiException(
                        MpiException.Reason.BUFFER,
                        ownName + " overlaps block " + i + " of " + allName + "; it must be exactly block " + rank
                                + ", or apart");
            }
        }
        return false;
    }
}
