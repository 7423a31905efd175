package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} with Open MPI's nonblocking collectives. Each takes the arguments of its blocking form. */
abstract class NonblockingCollectives extends BlockingCollectives {
    NonblockingCollectives(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Ibarrier}. */
    public Request iBarrier() {
        return nonblocking(Exchanges::barrier);
    }

    /** {@code MPI_Ibcast}. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) {
        return nonblocking(calls -> calls.bcast(Span.of(buf, count, type), root));
    }

    /** {@code MPI_Igather}. */
    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return nonblocking(calls -> calls.gather(
                Span.of(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Igather}. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) {
        return nonblocking(calls -> calls.gather(
                calls.isRoot(root) ? null : Span.of(buf, count, type), Portions.equal(buf, count, type), root));
    }

    /** {@code MPI_Igatherv}. */
    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype,
            int root) {
        return nonblocking(calls -> calls.gather(
                Span.of(sendbuf, sendcount, sendtype), Portions.varying(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** {@code MPI_Igatherv}. */
    public Request iGatherv(
            @Nullable Buffer recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype,
            int root) {
        return nonblocking(calls -> calls.gather(null, Portions.varying(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** {@code MPI_Igatherv}. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) {
        return nonblocking(calls -> calls.gather(Span.of(sendbuf, sendcount, sendtype), Portions.UNUSED, root));
    }

    /** {@code MPI_Iscatter}. */
    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return nonblocking(calls -> calls.scatter(
                Portions.equal(sendbuf, sendcount, sendtype), Span.of(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Iscatter}. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) {
        return nonblocking(calls -> calls.scatter(
                Portions.equal(buf, count, type), calls.isRoot(root) ? null : Span.of(buf, count, type), root));
    }

    /** {@code MPI_Iscatterv}. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return nonblocking(calls -> calls.scatter(
                Portions.varying(sendbuf, sendcounts, sdispls, sendtype), Span.of(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Iscatterv}. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            int root) {
        return nonblocking(
                calls -> calls.scatter(Portions.varying(sendbuf, sendcounts, sdispls, sendtype), null, root));
    }

    /** {@code MPI_Iscatterv}. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) {
        return nonblocking(calls -> calls.scatter(Portions.UNUSED, Span.of(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Iallgather}. */
    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype) {
        return nonblocking(calls ->
                calls.allGather(Span.of(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Iallgather}. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) {
        return nonblocking(calls -> calls.allGather(null, Portions.equal(buf, count, type)));
    }

    /** {@code MPI_Iallgatherv}. */
    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        return nonblocking(calls -> calls.allGather(
                Span.of(sendbuf, sendcount, sendtype), Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Iallgatherv}. */
    public Request iAllGatherv(
            @Nullable Buffer recvbuf, int @Nullable [] recvcounts, int @Nullable [] rdispls, Datatype recvtype) {
        return nonblocking(calls -> calls.allGather(null, Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Ialltoall}. */
    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype) {
        return nonblocking(calls -> calls.allToAll(
                Portions.equal(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Ialltoallv}. */
    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        return nonblocking(calls -> calls.allToAll(
                Portions.varying(sendbuf, sendcounts, sdispls, sendtype),
                Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Ialltoallw}. */
    public Request iAllToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes) {
        return nonblocking(calls -> calls.allToAllw(
                calls.each(sendbuf, sendcounts, sdispls, sendtypes),
                calls.each(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** {@code MPI_Ineighbor_allgather}. */
    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype) {
        return nonblocking(calls -> calls.neighborAllGather(
                Span.of(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Ineighbor_allgatherv}. */
    public Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        return nonblocking(calls -> calls.neighborAllGather(
                Span.of(sendbuf, sendcount, sendtype), Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Ineighbor_alltoall}. */
    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype) {
        return nonblocking(calls -> calls.neighborAllToAll(
                Portions.equal(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Ineighbor_alltoallv}. */
    public Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        return nonblocking(calls -> calls.neighborAllToAll(
                Portions.varying(sendbuf, sendcounts, sdispls, sendtype),
                Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Ireduce}. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root) {
        return nonblocking(calls ->
                calls.reduce(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op, root));
    }

    /** {@code MPI_Ireduce}. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) {
        return nonblocking(calls -> calls.reduce(null, Span.unsigned(buf, count, type), op, root));
    }

    /** {@code MPI_Iallreduce}. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
        return nonblocking(
                calls -> calls.allReduce(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op));
    }

    /** {@code MPI_Iallreduce}. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) {
        return nonblocking(calls -> calls.allReduce(null, Span.unsigned(buf, count, type), op));
    }

    /** {@code MPI_Ireduce_scatter}. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op) {
        return nonblocking(calls -> calls.reduceScatter(
                Portions.packed(Span.unsigned(sendbuf, 0, type), recvcounts), Span.unsigned(recvbuf, 0, type), op));
    }

    /** {@code MPI_Ireduce_scatter}. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) {
        return nonblocking(calls -> calls.reduceScatter(
                Portions.packed(Span.unsigned(buf, 0, type), counts), Span.unsigned(buf, 0, type), op));
    }

    /** {@code MPI_Ireduce_scatter_block}. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
        return nonblocking(calls -> calls.reduceScatter(
                Portions.equal(Span.unsigned(sendbuf, count, type)), Span.unsigned(recvbuf, count, type), op));
    }

    /** {@code MPI_Ireduce_scatter_block}. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) {
        return nonblocking(calls -> calls.reduceScatter(
                Portions.equal(Span.unsigned(buf, count, type)), Span.unsigned(buf, count, type), op));
    }
}
