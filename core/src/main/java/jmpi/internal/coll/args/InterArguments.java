package jmpi.internal.coll.args;

import static java.util.Objects.requireNonNull;

import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferChecks;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.exec.CollectiveEngine;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/** The arguments of a collective between two groups. */
public final class InterArguments extends CollectiveArguments {
    private final int ownSize;

    public InterArguments(CollectiveEngine collectives, BufferChecks buffers, Context own, Context remote) {
        super(collectives, buffers, Team.between(own, remote), remote);
        this.ownSize = own.size();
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
        if (variant.hasRoot && root != Ranks.ROOT && root != Ranks.NULL_RANK && (root < 0 || root >= peers)) {
            throw ArgumentChecks.badRank("root", root, peers, "ROOT or NULL_RANK");
        }
        CollectiveCall call = collectives.begin(variant.collective, team, root);
        if (root == Ranks.NULL_RANK) {
            return;
        }
        boolean isRoot = root == Ranks.ROOT;
        switch (variant) {
            case BARRIER -> {}
            case BCAST ->
                one(call, call.recv, isRoot ? buffers.readable(recv, "buffer") : buffers.writable(recv, "buffer"));
            case GATHER, GATHERV -> {
                if (isRoot) {
                    all(
                            call,
                            call.recv,
                            buffers.writable(ArgumentChecks.atRoot(recv, "recv"), "recv"),
                            "recv",
                            variant == CollectiveVariant.GATHERV ? ArgumentChecks.atRoot(recvBlocks, "blocks") : null);
                } else {
                    one(call, call.send, buffers.readable(send, "send"));
                }
            }
            case SCATTER, SCATTERV -> {
                if (isRoot) {
                    all(
                            call,
                            call.send,
                            buffers.readable(ArgumentChecks.atRoot(send, "send"), "send"),
                            "send",
                            variant == CollectiveVariant.SCATTERV ? ArgumentChecks.atRoot(sendBlocks, "blocks") : null);
                } else {
                    one(call, call.recv, buffers.writable(recv, "recv"));
                }
            }
            case ALLGATHER, ALLTOALL, ALLTOALLV ->
                exchange(
                        call,
                        requireNonNull(send, "send"),
                        sendBlocks,
                        variant == CollectiveVariant.ALLGATHER ? 1 : peers,
                        requireNonNull(recv, "recv"),
                        recvBlocks,
                        peers);
            case REDUCE -> {
                BufferDescriptor buffer = isRoot
                        ? buffers.writable(ArgumentChecks.atRoot(recv, "recv"), "recv")
                        : buffers.readable(send, "send");
                call.operation = requireNonNull(op, "op").on(buffer, buffer);
                one(call, isRoot ? call.recv : call.send, buffer);
            }
            case ALLREDUCE, REDUCE_SCATTER ->
                combine(
                        call,
                        variant,
                        buffers.readable(send, "send"),
                        sendBlocks,
                        buffers.writable(recv, "recv"),
                        requireNonNull(op, "op"));
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> throw noTopology();
            case ALLGATHER_IN_PLACE, SCAN, EXSCAN ->
                throw new MpiException(
                        MpiException.Reason.STATE, "an InterComm has no scans and no in-place allGather");
        }
    }

    @Override
    public void describeEach(boolean amongNeighbors, List<BufferDescriptor> send, List<BufferDescriptor> recv) {
        if (amongNeighbors) {
            throw noTopology();
        }
        each(collectives.begin(Collective.ALLTOALLV, team, CollectiveCall.NO_ROOT), send, peers, recv, peers);
    }

    private static void one(CollectiveCall call, BufferLayout layout, BufferDescriptor buffer) {
        whole(layout, buffer);
        call.varying(buffer.element, buffer.bytes);
    }

    private void all(
            CollectiveCall call,
            BufferLayout layout,
            BufferDescriptor buffer,
            String name,
            @Nullable BlockLayout blocks) {
        divide(layout, buffer, name, blocks, "blocks", peers);
        call.varying(buffer.element, 0);
    }

    private void combine(
            CollectiveCall call,
            CollectiveVariant variant,
            BufferDescriptor send,
            @Nullable BlockLayout blocks,
            BufferDescriptor recv,
            ReduceOp op) {
        call.operation = op.on(send, recv);
        checkPacked(blocks);
        int parts = variant == CollectiveVariant.ALLREDUCE ? 1 : ownSize;
        divide(call.send, send, "send", blocks, "blocks", parts);
        recv.checkIsBlock("recv", call.send.bytes(rank % parts));
        whole(call.recv, recv);
        call.sized(send.element, blocks == null ? send.bytes : blocks.total() * send.type.size);
    }
}
