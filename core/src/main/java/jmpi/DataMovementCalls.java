package jmpi;

import jmpi.internal.coll.Call;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.Side;
import jmpi.internal.coll.Team;
import jmpi.internal.p2p.Context;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} with the collectives that move data unchanged. */
abstract sealed class DataMovementCalls extends PointToPointCalls permits ReductionCalls {
    final Team team;

    DataMovementCalls(Session session, Context context) {
        super(session, context);
        this.team = Team.of(context, session.links.placement());
    }

    /** Returns once every rank has called it. */
    public void barrier() {
        run(begin(Collective.BARRIER));
    }

    /** Copies the root's buffer into every other rank's. */
    public void bcast(Buf buffer, int root) {
        Call call = begin(Collective.BCAST, root);
        if (rank() == root) {
            buffer.checkReadable("buffer");
        } else {
            buffer.checkWritable("buffer");
        }
        whole(call.send, buffer);
        whole(call.recv, buffer);
        run(call.sized(buffer.element, buffer.bytes));
    }

    /**
     * Collects each rank's {@code send} in the root's {@code recv}, in rank order. For the in-place form, the root's
     * {@code send} is its own slice of {@code recv}.
     *
     * @param recv {@code size()} times as long as {@code send}; only the root's is used
     */
    public void gather(Buf send, @Nullable Buf recv, int root) {
        Call call = begin(Collective.GATHER, root);
        sending(call, send);
        if (rank() == root) {
            gatherInto(call, send, atRoot(recv, "recv"), null);
        }
        run(call.varying(send.element, send.bytes));
    }

    /** As {@link #gather}, into blocks that vary. Only the root's {@code recv} and {@code blocks} are used. */
    public void gatherv(Buf send, @Nullable Buf recv, @Nullable Blocks blocks, int root) {
        Call call = begin(Collective.GATHER, root);
        sending(call, send);
        if (rank() == root) {
            gatherInto(call, send, atRoot(recv, "recv"), atRoot(blocks, "blocks"));
        }
        run(call.varying(send.element, 0));
    }

    /**
     * Deals the root's {@code send} out to the ranks' {@code recv}, in rank order. For the in-place form, the root's
     * {@code recv} is its own slice of {@code send}.
     *
     * @param send {@code size()} times as long as {@code recv}; only the root's is used
     */
    public void scatter(@Nullable Buf send, Buf recv, int root) {
        Call call = begin(Collective.SCATTER, root);
        receiving(call, recv);
        if (rank() == root) {
            scatterFrom(call, atRoot(send, "send"), null, recv);
        }
        run(call.varying(recv.element, recv.bytes));
    }

    /** As {@link #scatter}, from blocks that vary. Only the root's {@code send} and {@code blocks} are used. */
    public void scatterv(@Nullable Buf send, @Nullable Blocks blocks, Buf recv, int root) {
        Call call = begin(Collective.SCATTER, root);
        receiving(call, recv);
        if (rank() == root) {
            scatterFrom(call, atRoot(send, "send"), atRoot(blocks, "blocks"), recv);
        }
        run(call.varying(recv.element, 0));
    }

    /** As {@link #gather}, with every rank getting the result. */
    public void allGather(Buf send, Buf recv) {
        Call call = begin(Collective.ALLGATHER);
        sending(call, send);
        gatherInto(call, send, recv, null);
        run(call.sized(recv.element, send.bytes));
    }

    /** The in-place {@link #allGather(Buf, Buf)}: each rank has filled its own block of the buffer. */
    public void allGather(Buf buffer) {
        long count = buffer.element.countIn(blockBytes(buffer, "buffer"));
        allGather(buffer.slice(rank() * count, count), buffer);
    }

    /** As {@link #allGather(Buf, Buf)}, into blocks that vary. Their counts must be the same on all ranks. */
    public void allGatherv(Buf send, Buf recv, Blocks blocks) {
        Call call = begin(Collective.ALLGATHER);
        sending(call, send);
        gatherInto(call, send, recv, blocks);
        run(call.sized(recv.element, call.recv.largestBytes()));
    }

    /** The in-place {@link #allGatherv(Buf, Buf, Blocks)}: each rank has filled its own block of the buffer. */
    public void allGatherv(Buf buffer, Blocks blocks) {
        blocks.checkFits("blocks", buffer, size());
        long count = blocks.count(rank());
        allGatherv(buffer.slice(count == 0 ? 0 : blocks.offset(rank()), count), buffer, blocks);
    }

    /** Sends the i-th of {@code size()} equal blocks to rank i, and receives the i-th from it. */
    public void allToAll(Buf send, Buf recv) {
        Call call = begin(Collective.ALLTOALL);
        send.checkReadable("send");
        recv.checkWritable("recv");
        long blockBytes = blockBytes(send, "send");
        recv.checkHolds("recv", send, 1);
        recv.checkTypeMatches("recv", send, blockBytes);
        call.send.setEqual(send.memory, send.offset, blockBytes, size());
        call.recv.setEqual(recv.memory, recv.offset, blockBytes, size());
        call.overwritesInput = send.overlaps(recv);
        run(call.sized(recv.element, blockBytes));
    }

    /** The in-place {@link #allToAll(Buf, Buf)}. It makes a temporary copy of the buffer. */
    public void allToAll(Buf buffer) {
        allToAll(buffer, buffer);
    }

    /** As {@link #allToAll(Buf, Buf)}, with blocks that vary. Each block must be as long as its receiver expects. */
    public void allToAllv(Buf send, Blocks sendBlocks, Buf recv, Blocks recvBlocks) {
        Call call = begin(Collective.ALLTOALLV);
        send.checkReadable("send");
        recv.checkWritable("recv");
        divided(call.send, send, sendBlocks, "sendBlocks");
        divided(call.recv, recv, recvBlocks, "recvBlocks");
        recv.checkTypeMatches("recv", send, call.send.bytes(rank()));
        if (call.recv.bytes(rank()) != call.send.bytes(rank())) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "this rank's own block has count " + sendBlocks.count(rank()) + " in sendBlocks but "
                            + recvBlocks.count(rank()) + " in recvBlocks");
        }
        call.overwritesInput = send.overlaps(recv);
        run(call.varying(recv.element, 0));
    }

    /** The in-place {@link #allToAllv(Buf, Blocks, Buf, Blocks)}. It makes a temporary copy of the buffer. */
    public void allToAllv(Buf buffer, Blocks blocks) {
        allToAllv(buffer, blocks, buffer, blocks);
    }

    final Call begin(Collective collective) {
        checkUsable();
        return session.collectives.begin(collective, team, Call.NO_ROOT);
    }

    final Call begin(Collective collective, int root) {
        checkUsable();
        if (root < 0 || root >= size()) {
            throw MpiException.outOfRange(MpiException.Reason.RANK, "root", root, 0, size() - 1L);
        }
        return session.collectives.begin(collective, team, root);
    }

    final void run(Call call) {
        boolean finished = false;
        try {
            session.collectives.run(team, call);
            finished = true;
        } finally {
            if (!finished) {
                unusable =
                        "the communicator cannot be used, because a collective failed part-way and left its ranks out of step";
            }
        }
    }

    static void sending(Call call, Buf send) {
        send.checkReadable("send");
        whole(call.send, send);
    }

    static void receiving(Call call, Buf recv) {
        recv.checkWritable("recv");
        whole(call.recv, recv);
    }

    static <T> T atRoot(@Nullable T argument, String name) {
        if (argument == null) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is null, but the root needs it");
        }
        return argument;
    }

    /** Describes {@code all} as one block for each rank, of which this rank's matches {@code own}. */
    final void blocksLike(Side side, Buf all, String allName, @Nullable Blocks blocks, Buf own, String ownName) {
        if (blocks == null) {
            all.checkHolds(allName, own, size());
            side.setEqual(all.memory, all.offset, own.bytes, size());
            return;
        }
        divided(side, all, blocks, "blocks");
        all.checkTypeMatches(allName, own, own.bytes);
        if (side.bytes(rank()) != own.bytes) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    ownName + " has count " + own.count() + " but must have " + own.element.countIn(side.bytes(rank()))
                            + ", as this rank's block has");
        }
    }

    private void gatherInto(Call call, Buf send, Buf recv, @Nullable Blocks blocks) {
        recv.checkWritable("recv");
        blocksLike(call.recv, recv, "recv", blocks, send, "send");
        call.inPlace = send.overlaps(recv) && isOwnBlock(send, "send", call.recv, "recv");
    }

    private void scatterFrom(Call call, Buf send, @Nullable Blocks blocks, Buf recv) {
        send.checkReadable("send");
        blocksLike(call.send, send, "send", blocks, recv, "recv");
        call.inPlace = recv.overlaps(send) && isOwnBlock(recv, "recv", call.send, "send");
    }

    /** Checks that {@code own} is this rank's block or lies outside all blocks, and tells which. */
    private boolean isOwnBlock(Buf own, String ownName, Side all, String allName) {
        if (own.startsAt(all.memory(), all.offset(rank()))) {
            return true;
        }
        for (int i = 0; i < size(); i++) {
            if (own.overlaps(all.memory(), all.offset(i), all.bytes(i))) {
                throw new MpiException(
                        MpiException.Reason.BUFFER,
                        ownName + " overlaps block " + i + " of " + allName + "; it must be exactly block " + rank()
                                + ", or apart");
            }
        }
        return false;
    }

    private long blockBytes(Buf buffer, String name) {
        long count = buffer.count() / size();
        if (count * size() != buffer.count()) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has count " + buffer.count() + " but must have a multiple of " + size()
                            + ", the number of ranks");
        }
        return count * buffer.element.bytes;
    }

    private void divided(Side side, Buf buffer, Blocks blocks, String name) {
        blocks.checkFits(name, buffer, size());
        side.setVarying(buffer.memory, buffer.offset, buffer.element.bytes, blocks.counts, blocks.offsets);
    }

    private static void whole(Side side, Buf buffer) {
        side.setEqual(buffer.memory, buffer.offset, buffer.bytes, 1);
    }
}
