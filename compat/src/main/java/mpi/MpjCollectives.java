package mpi;

import java.util.function.Consumer;
import jmpi.Type;
import org.jspecify.annotations.Nullable;

/** The part of {@link Intracomm} with MPJ's collectives. One array may serve as both buffers. */
abstract class MpjCollectives extends Comm {
    MpjCollectives(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Barrier}. */
    public void Barrier() {
        barrierUnder(Errors.MPJ);
    }

    /** {@code MPI_Bcast}. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        if (tryBcast(Errors.MPJ, ready(buf, offset, count, type), root)) {
            return;
        }
        Span data = Span.of(buf, offset, count, type);
        run(data, calls -> calls.bcast(data, root), calls -> calls.bcast(data, root));
    }

    /** {@code MPI_Gather}. */
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        gather(
                Span.of(sendbuf, sendoffset, sendcount, sendtype),
                Portions.equal(Span.of(recvbuf, recvoffset, recvcount, recvtype)),
                root);
    }

    /** {@code MPI_Gatherv}. */
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype,
            int root) {
        gather(
                Span.of(sendbuf, sendoffset, sendcount, sendtype),
                Portions.varying(Span.of(recvbuf, recvoffset, 0, recvtype), recvcounts, rdispls),
                root);
    }

    /** {@code MPI_Scatter}. */
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        scatter(
                Portions.equal(Span.of(sendbuf, sendoffset, sendcount, sendtype)),
                Span.of(recvbuf, recvoffset, recvcount, recvtype),
                root);
    }

    /** {@code MPI_Scatterv}. */
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        scatter(
                Portions.varying(Span.of(sendbuf, sendoffset, 0, sendtype), sendcounts, sdispls),
                Span.of(recvbuf, recvoffset, recvcount, recvtype),
                root);
    }

    /** {@code MPI_Allgather}. */
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        if (tryExchange(
                Errors.MPJ,
                false,
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                recvbuf,
                recvoffset,
                recvcount,
                recvtype)) {
            return;
        }
        allGather(
                Span.of(sendbuf, sendoffset, sendcount, sendtype),
                Portions.equal(Span.of(recvbuf, recvoffset, recvcount, recvtype)));
    }

    /** {@code MPI_Allgatherv}. */
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        allGather(
                Span.of(sendbuf, sendoffset, sendcount, sendtype),
                Portions.varying(Span.of(recvbuf, recvoffset, 0, recvtype), recvcounts, rdispls));
    }

    /** {@code MPI_Alltoall}. */
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        if (tryExchange(
                Errors.MPJ, true, sendbuf, sendoffset, sendcount, sendtype, recvbuf, recvoffset, recvcount, recvtype)) {
            return;
        }
        allToAll(
                Portions.equal(Span.of(sendbuf, sendoffset, sendcount, sendtype)),
                Portions.equal(Span.of(recvbuf, recvoffset, recvcount, recvtype)));
    }

    /** {@code MPI_Alltoallv}. */
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int @Nullable [] sendcounts,
            int @Nullable [] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int @Nullable [] recvcounts,
            int @Nullable [] rdispls,
            Datatype recvtype) {
        allToAll(
                Portions.varying(Span.of(sendbuf, sendoffset, 0, sendtype), sendcounts, sdispls),
                Portions.varying(Span.of(recvbuf, recvoffset, 0, recvtype), recvcounts, rdispls));
    }

    /** {@code MPI_Reduce}. */
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op,
            int root) {
        if (sendbuf != recvbuf
                && tryReduce(
                        Errors.MPJ,
                        ready(sendbuf, sendoffset, count, type),
                        ready(recvbuf, recvoffset, count, type),
                        type,
                        op,
                        root)) {
            return;
        }
        Span send = Span.of(sendbuf, sendoffset, count, type);
        Span recv = Span.of(recvbuf, recvoffset, count, type);
        run(send, calls -> calls.reduce(send, recv, op, root), calls -> calls.reduce(send, recv, op, root));
    }

    /** {@code MPI_Allreduce}. */
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        Type ready = sendbuf == recvbuf && sendoffset != recvoffset ? null : Datatype.readyTypeOf(type, false);
        if (tryAllReduce(
                Errors.MPJ,
                Views.ready(sendbuf, sendoffset, count, ready),
                Views.ready(recvbuf, recvoffset, count, ready),
                type,
                op)) {
            return;
        }
        Span send = Span.of(sendbuf, sendoffset, count, type);
        Span recv = Span.of(recvbuf, recvoffset, count, type);
        run(send, calls -> calls.allReduce(send, recv, op), calls -> calls.allReduce(send, recv, op));
    }

    /** {@code MPI_Scan}. */
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        Span send = Span.of(sendbuf, sendoffset, count, type);
        Span recv = Span.of(recvbuf, recvoffset, count, type);
        run(send, calls -> calls.scan(send, recv, op, false), calls -> calls.scan(send, recv, op));
    }

    /** {@code MPI_Reduce_scatter}. */
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype type,
            Op op) {
        Portions send = Portions.packed(Span.of(sendbuf, sendoffset, 0, type), recvcounts);
        Span recv = Span.of(recvbuf, recvoffset, 0, type);
        run(recv, calls -> calls.reduceScatter(send, recv, op), calls -> calls.reduceScatter(send, recv, op));
    }

    private void gather(Span send, Portions recv, int root) {
        run(send, calls -> calls.gather(send, recv, root), calls -> calls.gather(send, recv, root));
    }

    private void scatter(Portions send, Span recv, int root) {
        run(recv, calls -> calls.scatter(send, recv, root), calls -> calls.scatter(send, recv, root));
    }

    private void allGather(Span send, Portions recv) {
        run(send, calls -> calls.allGather(send, recv), calls -> calls.allGather(send, recv));
    }

    private void allToAll(Portions send, Portions recv) {
        run(send.first(), calls -> calls.allToAll(send, recv), calls -> calls.allToAll(send, recv));
    }

    /** @param own an argument that every rank must give */
    private void run(Span own, Consumer<Exchanges> onValues, Consumer<ObjectExchanges> onObjects) {
        Errors.MPJ.run(() -> {
            if (own.hasObjects()) {
                onObjects.accept(new ObjectExchanges((jmpi.Comm) core()));
            } else {
                onValues.accept(new Exchanges(core(), true));
            }
        });
    }
}
