package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} with MPJ's sends, receives, probes and packing. */
abstract class MpjMessages extends NonblockingCollectives {
    MpjMessages(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Send}. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        if (!trySend(Errors.MPJ, ready(buf, offset, count, type), dest, tag)) {
            Errors.MPJ.run(() ->
                    Transfers.send(core(), Transfers.Mode.STANDARD, Span.of(buf, offset, count, type), dest, tag));
        }
    }

    /** {@code MPI_Bsend}. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Errors.MPJ.run(
                () -> Transfers.send(core(), Transfers.Mode.BUFFERED, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Ssend}. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Errors.MPJ.run(
                () -> Transfers.send(core(), Transfers.Mode.SYNCHRONOUS, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Rsend}. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Errors.MPJ.run(
                () -> Transfers.send(core(), Transfers.Mode.READY, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Isend}. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return tryStart(Errors.MPJ, true, ready(buf, offset, count, type), dest, tag) instanceof Request request
                ? request
                : request(() -> Transfers.startSend(
                        core(), Transfers.Mode.STANDARD, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Ibsend}. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return request(() ->
                Transfers.startSend(core(), Transfers.Mode.BUFFERED, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Issend}. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return request(() ->
                Transfers.startSend(core(), Transfers.Mode.SYNCHRONOUS, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Irsend}. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return request(
                () -> Transfers.startSend(core(), Transfers.Mode.READY, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Send_init}. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return persistent(
                Errors.MPJ,
                () -> Transfers.prepareSend(
                        core(), Transfers.Mode.STANDARD, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Bsend_init}. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return persistent(
                Errors.MPJ,
                () -> Transfers.prepareSend(
                        core(), Transfers.Mode.BUFFERED, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Ssend_init}. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return persistent(
                Errors.MPJ,
                () -> Transfers.prepareSend(
                        core(), Transfers.Mode.SYNCHRONOUS, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Rsend_init}. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return persistent(
                Errors.MPJ,
                () -> Transfers.prepareSend(
                        core(), Transfers.Mode.READY, Span.of(buf, offset, count, type), dest, tag));
    }

    /** {@code MPI_Recv}. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return tryReceive(Errors.MPJ, ready(buf, offset, count, type), source, tag) instanceof Status status
                ? status
                : Errors.MPJ.call(() -> Transfers.receive(core(), Span.of(buf, offset, count, type), source, tag));
    }

    /** {@code MPI_Irecv}: objects are stored by the call that completes the request. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return tryStart(Errors.MPJ, false, ready(buf, offset, count, type), source, tag) instanceof Request request
                ? request
                : request(() -> Transfers.startReceive(core(), Span.of(buf, offset, count, type), source, tag));
    }

    /** {@code MPI_Recv_init}. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return persistent(
                Errors.MPJ, () -> Transfers.prepareReceive(core(), Span.of(buf, offset, count, type), source, tag));
    }

    /** {@code MPI_Sendrecv}. */
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        if (sendbuf != recvbuf
                && trySendReceive(
                                Errors.MPJ,
                                ready(sendbuf, sendoffset, sendcount, sendtype),
                                dest,
                                sendtag,
                                ready(recvbuf, recvoffset, recvcount, recvtype),
                                source,
                                recvtag)
                        instanceof Status status) {
            return status;
        }
        Span send = Span.of(sendbuf, sendoffset, sendcount, sendtype);
        Span recv = Span.of(recvbuf, recvoffset, recvcount, recvtype);
        return Errors.MPJ.call(() -> Transfers.sendReceive(core(), send, dest, sendtag, recv, source, recvtag));
    }

    /** {@code MPI_Sendrecv_replace}. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype type,
            int dest,
            int sendtag,
            int source,
            int recvtag) {
        return Errors.MPJ.call(
                () -> Transfers.replace(core(), Span.of(buf, offset, count, type), dest, sendtag, source, recvtag));
    }

    /** {@code MPI_Probe}. */
    public Status Probe(int source, int tag) {
        return Errors.MPJ.call(() -> new Status(core().probe(source, tag)));
    }

    /** {@code MPI_Iprobe}: returns null if there is no such message. */
    public @Nullable Status Iprobe(int source, int tag) {
        return Errors.MPJ
                .call(() -> core().iprobe(source, tag))
                .map(Status::new)
                .orElse(null);
    }

    /** {@code MPI_Pack}: returns the position after the data. */
    public int Pack(@Nullable Object inbuf, int offset, int incount, Datatype type, byte[] outbuf, int position) {
        return Errors.MPJ.call(() -> Packing.pack(Span.of(inbuf, offset, incount, type), _ -> outbuf, position));
    }

    /** {@code MPI_Pack}: returns the position after the data. */
    public int Pack(
            @Nullable Object inbuf, int offset, int incount, Datatype type, mpjbuf.Buffer outbuf, int position) {
        return Errors.MPJ.call(() -> Packing.pack(Span.of(inbuf, offset, incount, type), outbuf::array, position));
    }

    /** {@code MPI_Unpack}: returns the position after the data. */
    public int Unpack(byte[] inbuf, int position, @Nullable Object outbuf, int offset, int outcount, Datatype type) {
        return Errors.MPJ.call(() -> Packing.unpack(inbuf, position, Span.of(outbuf, offset, outcount, type)));
    }

    /** {@code MPI_Unpack}: returns the position after the data. */
    public int Unpack(
            mpjbuf.Buffer inbuf, int position, @Nullable Object outbuf, int offset, int outcount, Datatype type) {
        return Unpack(inbuf.array(0), position, outbuf, offset, outcount, type);
    }

    /** {@code MPI_Pack_size}: for objects, the result leaves out their own bytes, which nobody knows in advance. */
    public int Pack_size(int incount, Datatype type) {
        return Errors.MPJ.call(() -> Packing.size(incount, type));
    }

    private static Request request(Supplier<Pending> starter) {
        return new Request(Errors.MPJ, Errors.MPJ.call(starter));
    }
}
