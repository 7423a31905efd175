package jmpi;

import static java.util.Objects.requireNonNull;
import static jmpi.internal.coll.CollectiveCall.NO_ROOT;

import java.util.List;
import java.util.function.Function;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.coll.args.CollectiveArguments;
import jmpi.internal.coll.args.CollectiveVariant;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's collectives in their {@linkplain Comm#nonblocking nonblocking} or {@linkplain Comm#persistent
 * persistent} form. Each method takes the arguments of the blocking call of its name, and refuses a communicator that
 * lacks that call.
 *
 * @param <R> the kind of request that the calls return
 */
public final class Collectives<R extends Request> {
    private final CollectiveArguments arguments;

    /** Makes the request, given what checks and describes the call. */
    private final Function<Runnable, R> maker;

    Collectives(CollectiveArguments arguments, Function<Runnable, R> maker) {
        this.arguments = arguments;
        this.maker = maker;
    }
    /** {@code MPI_Ibarrier} and {@code MPI_Barrier_init}: as {@link Comm#barrier()}. */
    public R barrier() {
        return make(CollectiveVariant.BARRIER, null, null, null, null, null, NO_ROOT);
    }

    /** {@code MPI_Ibcast} and {@code MPI_Bcast_init}: as {@link Comm#bcast(Buf, int)}. */
    public R bcast(Buf buffer, int root) {
        return make(CollectiveVariant.BCAST, null, null, buffer, null, null, root);
    }

    /** {@code MPI_Igather} and {@code MPI_Gather_init}: as {@link Comm#gather(Buf, Buf, int)}. */
    public R gather(Buf send, @Nullable Buf recv, int root) {
        return make(CollectiveVariant.GATHER, send, null, recv, null, null, root);
    }

    /** {@code MPI_Igatherv} and {@code MPI_Gatherv_init}: as {@link Comm#gatherv(Buf, Buf, Blocks, int)}. */
    public R gatherv(Buf send, @Nullable Buf recv, @Nullable Blocks blocks, int root) {
        return make(CollectiveVariant.GATHERV, send, null, recv, blocks, null, root);
    }

    /** {@code MPI_Iscatter} and {@code MPI_Scatter_init}: as {@link Comm#scatter(Buf, Buf, int)}. */
    public R scatter(@Nullable Buf send, Buf recv, int root) {
        return make(CollectiveVariant.SCATTER, send, null, recv, null, null, root);
    }

    /** {@code MPI_Iscatterv} and {@code MPI_Scatterv_init}: as {@link Comm#scatterv(Buf, Blocks, Buf, int)}. */
    public R scatterv(@Nullable Buf send, @Nullable Blocks blocks, Buf recv, int root) {
        return make(CollectiveVariant.SCATTERV, send, blocks, recv, null, null, root);
    }

    /** {@code MPI_Iallgather} and {@code MPI_Allgather_init}: as {@link Comm#allGather(Buf, Buf)}. */
    public R allGather(Buf send, Buf recv) {
        return make(CollectiveVariant.ALLGATHER, send, null, recv, null, null, NO_ROOT);
    }

    /** {@code MPI_Iallgather} and {@code MPI_Allgather_init}: as {@link Comm#allGather(Buf)}. */
    public R allGather(Buf buffer) {
        return make(CollectiveVariant.ALLGATHER_IN_PLACE, null, null, buffer, null, null, NO_ROOT);
    }

    /** {@code MPI_Iallgatherv} and {@code MPI_Allgatherv_init}: as {@link Comm#allGatherv(Buf, Buf, Blocks)}. */
    public R allGatherv(Buf send, Buf recv, Blocks blocks) {
        return make(CollectiveVariant.ALLGATHER, send, null, recv, requireNonNull(blocks), null, NO_ROOT);
    }

    /** {@code MPI_Iallgatherv} and {@code MPI_Allgatherv_init}: as {@link Comm#allGatherv(Buf, Blocks)}. */
    public R allGatherv(Buf buffer, Blocks blocks) {
        return make(CollectiveVariant.ALLGATHER_IN_PLACE, null, null, buffer, requireNonNull(blocks), null, NO_ROOT);
    }

    /** {@code MPI_Ialltoall} and {@code MPI_Alltoall_init}: as {@link Comm#allToAll(Buf, Buf)}. */
    public R allToAll(Buf send, Buf recv) {
        return make(CollectiveVariant.ALLTOALL, send, null, recv, null, null, NO_ROOT);
    }

    /** {@code MPI_Ialltoall} and {@code MPI_Alltoall_init}: as {@link Comm#allToAll(Buf)}. */
    public R allToAll(Buf buffer) {
        return allToAll(buffer, buffer);
    }

    /** {@code MPI_Ialltoallv} and {@code MPI_Alltoallv_init}: as {@link Comm#allToAllv(Buf, Blocks, Buf, Blocks)}. */
    public R allToAllv(Buf send, Blocks sendBlocks, Buf recv, Blocks recvBlocks) {
        return make(CollectiveVariant.ALLTOALLV, send, sendBlocks, recv, recvBlocks, null, NO_ROOT);
    }

    /** {@code MPI_Ialltoallv} and {@code MPI_Alltoallv_init}: as {@link Comm#allToAllv(Buf, Blocks)}. */
    public R allToAllv(Buf buffer, Blocks blocks) {
        return allToAllv(buffer, blocks, buffer, blocks);
    }

    /** {@code MPI_Ialltoallw} and {@code MPI_Alltoallw_init}: as {@link Comm#allToAllw(List, List)}. */
    public R allToAllw(List<Buf> send, List<Buf> recv) {
        return each(false, Buf.descriptorsOf(send), Buf.descriptorsOf(recv));
    }

    /** {@code MPI_Ireduce} and {@code MPI_Reduce_init}: as {@link Comm#reduce(Buf, Buf, Op, int)}. */
    public R reduce(Buf send, @Nullable Buf recv, Op op, int root) {
        return make(CollectiveVariant.REDUCE, send, null, recv, null, op, root);
    }

    /** {@code MPI_Ireduce} and {@code MPI_Reduce_init}: as {@link Comm#reduce(Buf, Op, int)}. */
    public R reduce(Buf buffer, Op op, int root) {
        return reduce(buffer, buffer, op, root);
    }

    /** {@code MPI_Iallreduce} and {@code MPI_Allreduce_init}: as {@link Comm#allReduce(Buf, Buf, Op)}. */
    public R allReduce(Buf send, Buf recv, Op op) {
        return make(CollectiveVariant.ALLREDUCE, send, null, recv, null, op, NO_ROOT);
    }

    /** {@code MPI_Iallreduce} and {@code MPI_Allreduce_init}: as {@link Comm#allReduce(Buf, Op)}. */
    public R allReduce(Buf buffer, Op op) {
        return allReduce(buffer, buffer, op);
    }

    /**
     * {@code MPI_Ireduce_scatter_block} and {@code MPI_Reduce_scatter_block_init}: as
     * {@link Comm#reduceScatterBlock(Buf, Buf, Op)}.
     */
    public R reduceScatterBlock(Buf send, Buf recv, Op op) {
        return make(CollectiveVariant.REDUCE_SCATTER, send, null, recv, null, op, NO_ROOT);
    }

    /**
     * {@code MPI_Ireduce_scatter} and {@code MPI_Reduce_scatter_init}: as {@link Comm#reduceScatter(Buf, Blocks, Buf,
     * Op)}.
     */
    public R reduceScatter(Buf send, Blocks blocks, Buf recv, Op op) {
        return make(CollectiveVariant.REDUCE_SCATTER, send, requireNonNull(blocks), recv, null, op, NO_ROOT);
    }

    /** {@code MPI_Iscan} and {@code MPI_Scan_init}: as {@link Comm#scan(Buf, Buf, Op)}. */
    public R scan(Buf send, Buf recv, Op op) {
        return make(CollectiveVariant.SCAN, send, null, recv, null, op, NO_ROOT);
    }

    /** {@code MPI_Iscan} and {@code MPI_Scan_init}: as {@link Comm#scan(Buf, Op)}. */
    public R scan(Buf buffer, Op op) {
        return scan(buffer, buffer, op);
    }

    /** {@code MPI_Iexscan} and {@code MPI_Exscan_init}: as {@link Comm#exScan(Buf, Buf, Op)}. */
    public R exScan(Buf send, Buf recv, Op op) {
        return make(CollectiveVariant.EXSCAN, send, null, recv, null, op, NO_ROOT);
    }

    /** {@code MPI_Iexscan} and {@code MPI_Exscan_init}: as {@link Comm#exScan(Buf, Op)}. */
    public R exScan(Buf buffer, Op op) {
        return exScan(buffer, buffer, op);
    }

    /**
     * {@code MPI_Ineighbor_allgather} and {@code MPI_Neighbor_allgather_init}: as
     * {@link CartComm#neighborAllGather(Buf, Buf)}.
     */
    public R neighborAllGather(Buf send, Buf recv) {
        return make(CollectiveVariant.NEIGHBOR_ALLGATHER, send, null, recv, null, null, NO_ROOT);
    }

    /**
     * {@code MPI_Ineighbor_allgatherv} and {@code MPI_Neighbor_allgatherv_init}: as
     * {@link CartComm#neighborAllGatherv(Buf, Buf, Blocks)}.
     */
    public R neighborAllGatherv(Buf send, Buf recv, Blocks blocks) {
        return make(CollectiveVariant.NEIGHBOR_ALLGATHER, send, null, recv, requireNonNull(blocks), null, NO_ROOT);
    }

    /**
     * {@code MPI_Ineighbor_alltoall} and {@code MPI_Neighbor_alltoall_init}: as {@link CartComm#neighborAllToAll(Buf,
     * Buf)}.
     */
    public R neighborAllToAll(Buf send, Buf recv) {
        return make(CollectiveVariant.NEIGHBOR_ALLTOALL, send, null, recv, null, null, NO_ROOT);
    }

    /**
     * {@code MPI_Ineighbor_alltoallv} and {@code MPI_Neighbor_alltoallv_init}: as
     * {@link CartComm#neighborAllToAllv(Buf, Blocks, Buf, Blocks)}.
     */
    public R neighborAllToAllv(Buf send, Blocks sendBlocks, Buf recv, Blocks recvBlocks) {
        return make(
                CollectiveVariant.NEIGHBOR_ALLTOALL,
                send,
                requireNonNull(sendBlocks),
                recv,
                requireNonNull(recvBlocks),
                null,
                NO_ROOT);
    }

    /**
     * {@code MPI_Ineighbor_alltoallw} and {@code MPI_Neighbor_alltoallw_init}: as
     * {@link CartComm#neighborAllToAllw(List, List)}.
     */
    public R neighborAllToAllw(List<Buf> send, List<Buf> recv) {
        return each(true, Buf.descriptorsOf(send), Buf.descriptorsOf(recv));
    }

    private R make(
            CollectiveVariant variant,
            @Nullable Buf send,
            @Nullable Blocks sendBlocks,
            @Nullable Buf recv,
            @Nullable Blocks recvBlocks,
            @Nullable Op op,
            int root) {
        return maker.apply(() -> arguments.describe(
                variant,
                Buf.descriptorOf(send),
                Blocks.layoutOf(sendBlocks),
                Buf.descriptorOf(recv),
                Blocks.layoutOf(recvBlocks),
                Op.implOf(op),
                root));
    }

    private R each(boolean amongNeighbors, List<BufferDescriptor> send, List<BufferDescriptor> recv) {
        return maker.apply(() -> arguments.describeEach(amongNeighbors, send, recv));
    }
}
