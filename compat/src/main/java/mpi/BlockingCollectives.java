package mpi;

import java.nio.Buffer;
import jmpi.Buf;
import jmpi.Type;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} with Open MPI's blocking collectives. */
abstract class BlockingCollectives extends OpenMpiMessages {
    BlockingCollectives(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Barrier}. */
    public void barrier() {
        barrierUnder(errors);
    }

    /** {@code MPI_Bcast}. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) {
        if (!tryBcast(errors, ready(buf, 0, count, type), root)) {
            blocking(calls -> calls.bcast(Span.of(buf, count, type), root));
        }
    }

    /** {@code MPI_Gather}. */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        blocking(calls -> calls.gather(
                Span.of(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Gather} in place: the root has filled its own block, and the others send from index 0. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) {
        blocking(calls -> calls.gather(
                calls.isRoot(root) ? null : Span.of(buf, count, type), Portions.equal(buf, count, type), root));
    }

    /** {@code MPI_Gatherv}. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype,
            int root) {
        blocking(calls -> calls.gather(
                Span.of(sendbuf, sendcount, sendtype), Portions.varying(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** {@code MPI_Gatherv}: the root's call in place. */
    public void gatherv(
            @Nullable Object recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype,
            int root) {
        blocking(calls -> calls.gather(null, Portions.varying(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** {@code MPI_Gatherv} for the ranks other than the root. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        blocking(calls -> calls.gather(Span.of(sendbuf, sendcount, sendtype), Portions.UNUSED, root));
    }

    /** {@code MPI_Scatter}. */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        blocking(calls -> calls.scatter(
                Portions.equal(sendbuf, sendcount, sendtype), Span.of(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Scatter} in place: the root's own block stays, and the others receive at index 0. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) {
        blocking(calls -> calls.scatter(
                Portions.equal(buf, count, type), calls.isRoot(root) ? null : Span.of(buf, count, type), root));
    }

    /** {@code MPI_Scatterv}. */
    public void scatterv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        blocking(calls -> calls.scatter(
                Portions.varying(sendbuf, sendcounts, sdispls, sendtype), Span.of(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Scatterv}: the root's call in place. */
    public void scatterv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            int root) {
        blocking(calls -> calls.scatter(Portions.varying(sendbuf, sendcounts, sdispls, sendtype), null, root));
    }

    /** {@code MPI_Scatterv} for the ranks other than the root. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        blocking(calls -> calls.scatter(Portions.UNUSED, Span.of(recvbuf, recvcount, recvtype), root));
    }

    /** {@code MPI_Allgather}. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        if (tryExchange(errors, false, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype)) {
            return;
        }
        blocking(calls ->
                calls.allGather(Span.of(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Allgather} in place. */
    public void allGather(@Nullable Object buf, int count, Datatype type) {
        blocking(calls -> calls.allGather(null, Portions.equal(buf, count, type)));
    }

    /** {@code MPI_Allgatherv}. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        blocking(calls -> calls.allGather(
                Span.of(sendbuf, sendcount, sendtype), Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Allgatherv} in place. */
    public void allGatherv(
            @Nullable Object recvbuf, int @Nullable [] recvcounts, int @Nullable [] rdispls, Datatype recvtype) {
        blocking(calls -> calls.allGather(null, Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Alltoall}. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        if (tryExchange(errors, true, sendbuf, 0, sendcount, sendtype, recvbuf, 0, recvcount, recvtype)) {
            return;
        }
        blocking(calls -> calls.allToAll(
                Portions.equal(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Alltoallv}. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        blocking(calls -> calls.allToAll(
                Portions.varying(sendbuf, sendcounts, sdispls, sendtype),
                Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Alltoallw}: the displacements are in bytes. */
    public void allToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes) {
        blocking(calls -> calls.allToAllw(
                calls.each(sendbuf, sendcounts, sdispls, sendtypes),
                calls.each(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** {@code MPI_Neighbor_allgather}. */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        blocking(calls -> calls.neighborAllGather(
                Span.of(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Neighbor_allgatherv}. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        blocking(calls -> calls.neighborAllGather(
                Span.of(sendbuf, sendcount, sendtype), Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Neighbor_alltoall}. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        blocking(calls -> calls.neighborAllToAll(
                Portions.equal(sendbuf, sendcount, sendtype), Portions.equal(recvbuf, recvcount, recvtype)));
    }

    /** {@code MPI_Neighbor_alltoallv}. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        blocking(calls -> calls.neighborAllToAll(
                Portions.varying(sendbuf, sendcounts, sdispls, sendtype),
                Portions.varying(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** {@code MPI_Reduce}. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        Type ready = sendbuf == recvbuf ? null : Datatype.readyTypeOf(type, true);
        if (!tryReduce(
                errors, Views.ready(sendbuf, 0, count, ready), Views.ready(recvbuf, 0, count, ready), type, op, root)) {
            blocking(calls ->
                    calls.reduce(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op, root));
        }
    }

    /** {@code MPI_Reduce} in place. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        blocking(calls -> calls.reduce(null, Span.unsigned(buf, count, type), op, root));
    }

    /** {@code MPI_Allreduce}: a null {@code sendbuf} means in place. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        Type ready = Datatype.readyTypeOf(type, true);
        Buf result = Views.ready(recvbuf, 0, count, ready);
        if (!tryAllReduce(errors, sendbuf == null ? result : Views.ready(sendbuf, 0, count, ready), result, type, op)) {
            blocking(calls ->
                    calls.allReduce(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op));
        }
    }

    /** {@code MPI_Allreduce} in place. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) {
        allReduce(null, buf, count, type, op);
    }

    /** {@code MPI_Reduce_scatter}. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        blocking(calls -> calls.reduceScatter(
                Portions.packed(Span.unsigned(sendbuf, 0, type), recvcounts), Span.unsigned(recvbuf, 0, type), op));
    }

    /** {@code MPI_Reduce_scatter} in place: this rank's result starts at index 0. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) {
        blocking(calls -> calls.reduceScatter(
                Portions.packed(Span.unsigned(buf, 0, type), counts), Span.unsigned(buf, 0, type), op));
    }

    /** {@code MPI_Reduce_scatter_block}. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        blocking(calls -> calls.reduceScatter(
                Portions.equal(Span.unsigned(sendbuf, count, type)), Span.unsigned(recvbuf, count, type), op));
    }

    /** {@code MPI_Reduce_scatter_block} in place: this rank's result starts at index 0. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        blocking(calls -> calls.reduceScatter(
                Portions.equal(Span.unsigned(buf, count, type)), Span.unsigned(buf, count, type), op));
    }
}
