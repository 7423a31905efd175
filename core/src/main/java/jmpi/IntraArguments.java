package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.List;
import jmpi.internal.coll.Call;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.Neighbors;
import jmpi.internal.coll.Side;
import jmpi.internal.p2p.Context;
import org.jspecify.annotations.Nullable;

/** The arguments of a collective within one group. */
final class IntraArguments extends Arguments {
    private final @Nullable Neighbors neighbors;

    IntraArguments(Session session, Context context, @Nullable Neighbors neighbors) {
        super(session, session.collectives.teams().of(context), context);
        this.neighbors = neighbors;
    }

    @Override
    void describe(
            Form form,
            @Nullable Buf send,
            @Nullable Blocks sendBlocks,
            @Nullable Buf recv,
            @Nullable Blocks recvBlocks,
            @Nullable Op op,
            int root) {
        if (form.hasRoot) {
            MpiException.checkRank("root", root, peers);
        }
        Call call = session.collectives.begin(form.collective, team, root);
        switch (form) {
            case BARRIER -> {}
            case BCAST -> bcast(call, rank == root ? readable(recv, "buffer") : writable(recv, "buffer"));
            case GATHER, GATHERV -> gather(call, form == Form.GATHERV, readable(send, "send"), recv, recvBlocks, root);
            case SCATTER, SCATTERV ->
                scatter(call, form == Form.SCATTERV, send, sendBlocks, writable(recv, "recv"), root);
            case ALLGATHER -> allGather(call, readable(send, "send"), requireNonNull(recv, "recv"), recvBlocks);
            case ALLGATHER_IN_PLACE ->
                allGather(call, ownBlock(writable(recv, "buffer"), recvBlocks), requireNonNull(recv), recvBlocks);
            case ALLTOALL -> allToAll(call, readable(send, "send"), writable(recv, "recv"));
            case ALLTOALLV -> allToAllv(call, readable(send, "send"), sendBlocks, writable(recv, "recv"), recvBlocks);
            case REDUCE -> reduce(call, readable(send, "send"), recv, requireNonNull(op, "op"), root);
            case ALLREDUCE, SCAN, EXSCAN ->
                combine(call, readable(send, "send"), writable(recv, "recv"), requireNonNull(op, "op"));
            case REDUCE_SCATTER ->
                reduceScatter(
                        call, readable(send, "send"), sendBlocks, writable(recv, "recv"), requireNonNull(op, "op"));
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> {
                Neighbors around = amongNeighbors(call);
                int sends = form == Form.NEIGHBOR_ALLGATHER ? 1 : around.outDegree();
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
    void describeEach(boolean amongNeighbors, List<Buf> send, List<Buf> recv) {
        Call call = session.collectives.begin(Collective.ALLTOALLV, team, Call.NO_ROOT);
        if (amongNeighbors) {
            Neighbors around = amongNeighbors(call);
            each(call, send, around.outDegree(), recv, around.inDegree());
        } else {
            each(call, send, peers, recv, peers);
            recv.get(rank).checkHolds("this rank's own buffer in recv", send.get(rank), 1);
        }
    }

    private Neighbors amongNeighbors(Call call) {
        if (neighbors == null) {
            throw noTopology();
        }
        call.neighbors = neighbors;
        return neighbors;
    }

    private static void bcast(Call call, Buf buffer) {
        whole(call.send, buffer);
        whole(call.recv, buffer);
        call.sized(buffer.element, buffer.bytes);
    }

    private void gather(Call call, boolean varies, Buf send, @Nullable Buf recv, @Nullable Blocks blocks, int root) {
        whole(call.send, send);
        if (rank == root) {
            gatherInto(call, send, atRoot(recv, "recv"), varies ? atRoot(blocks, "blocks") : null);
        }
        call.varying(send.element, varies ? 0 : send.bytes);
    }

    private void scatter(Call call, boolean varies, @Nullable Buf send, @Nullable Blocks blocks, Buf recv, int root) {
        whole(call.recv, recv);
        if (rank == root) {
            Buf all = readable(atRoot(send, "send"), "send");
            blocksLike(call.send, all, "send", varies ? atRoot(blocks, "blocks") : null, recv, "recv");
            call.inPlace = recv.overlaps(all) && isOwnBlock(recv, "recv", call.send, "send");
        }
        call.varying(recv.element, varies ? 0 : recv.bytes);
    }

    private void allGather(Call call, Buf send, Buf recv, @Nullable Blocks blocks) {
        whole(call.send, send);
        gatherInto(call, send, recv, blocks);
        call.sized(recv.element, blocks == null ? send.bytes : call.recv.largestBytes());
    }

    private Buf ownBlock(Buf buffer, @Nullable Blocks blocks) {
        if (blocks == null) {
            long count = blockCount(buffer, "buffer", peers);
            return buffer.slice(rank * count, count);
        }
        blocks.checkFits("blocks", buffer, peers);
        long count = blocks.count(rank);
        return buffer.slice(count == 0 ? 0 : blocks.offset(rank), count);
    }

    private void allToAll(Call call, Buf send, Buf recv) {
        long blockBytes = blockCount(send, "send", peers) * send.type.size;
        recv.checkHolds("recv", send, 1);
        recv.checkTypeMatches("recv", send, blockBytes);
        call.send.setEqual(send.memory, send.offset, blockBytes, peers);
        call.recv.setEqual(recv.memory, recv.offset, blockBytes, peers);
        call.overwritesInput = send.overlaps(recv);
        call.sized(recv.element, blockBytes);
    }

    private void allToAllv(Call call, Buf send, @Nullable Blocks sendBlocks, Buf recv, @Nullable Blocks recvBlocks) {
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

    private void reduce(Call call, Buf send, @Nullable Buf recv, Op op, int root) {
        if (rank == root) {
            combine(call, send, writable(atRoot(recv, "recv"), "recv"), op);
        } else {
            whole(call.send, send);
            call.operation = op.on(send, send);
            call.sized(send.element, send.bytes);
        }
    }

    private static void combine(Call call, Buf send, Buf recv, Op op) {
        whole(call.send, send);
        whole(call.recv, recv);
        call.operation = op.on(send, recv);
        recv.checkHolds("recv", send, 1);
        call.inPlace = send.checkSameOrApart("send", recv, "recv");
        call.sized(send.element, send.bytes);
    }

    private void reduceScatter(Call call, Buf send, @Nullable Blocks blocks, Buf recv, Op op) {
        checkPacked(blocks);
        whole(call.recv, recv);
        call.operation = op.on(send, recv);
        blocksLike(call.send, send, "send", blocks, recv, "recv");
        call.overwritesInput = send.overlaps(recv);
        call.sized(send.element, call.send.largestBytes());
    }

    private void gatherInto(Call call, Buf send, Buf recv, @Nullable Blocks blocks) {
        blocksLike(call.recv, writable(recv, "recv"), "recv", blocks, send, "send");
        call.inPlace = send.overlaps(recv) && isOwnBlock(send, "send", call.recv, "recv");
    }

    /** Describes {@code all} as one block for each rank, of which this rank's matches {@code own}. */
    private void blocksLike(Side side, Buf all, String allName, @Nullable Blocks blocks, Buf own, String ownName) {
        if (blocks == null) {
            all.checkHolds(allName, own, peers);
            side.setEqual(all.memory, all.offset, own.bytes, peers);
            return;
        }
        divide(side, all, allName, blocks, "blocks", peers);
        all.checkTypeMatches(allName, own, own.bytes);
        own.checkIsBlock(ownName, side.bytes(rank));
    }

    /** Checks that {@code own} is this rank's block or lies outside all blocks, and tells which. */
    private boolean isOwnBlock(Buf own, String ownName, Side all, String allName) {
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
