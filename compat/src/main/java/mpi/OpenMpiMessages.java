package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} with Open MPI's sends, receives, probes and packing. */
abstract class OpenMpiMessages extends ShortCalls {
    OpenMpiMessages(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Send}. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        if (!trySend(errors, ready(buf, 0, count, type), dest, tag)) {
            errors.run(() -> Transfers.send(core(), Transfers.Mode.STANDARD, Span.of(buf, count, type), dest, tag));
        }
    }

    /** {@code MPI_Bsend}. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        errors.run(() -> Transfers.send(core(), Transfers.Mode.BUFFERED, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Ssend}. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        errors.run(() -> Transfers.send(core(), Transfers.Mode.SYNCHRONOUS, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Rsend}. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        errors.run(() -> Transfers.send(core(), Transfers.Mode.READY, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Isend}. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return tryStart(errors, true, ready(buf, 0, count, type), dest, tag) instanceof Request request
                ? request
                : started(() ->
                        Transfers.startSend(core(), Transfers.Mode.STANDARD, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Ibsend}. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return started(
                () -> Transfers.startSend(core(), Transfers.Mode.BUFFERED, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Issend}. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return started(
                () -> Transfers.startSend(core(), Transfers.Mode.SYNCHRONOUS, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Irsend}. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return started(() -> Transfers.startSend(core(), Transfers.Mode.READY, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Send_init}. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return persistent(
                errors,
                () -> Transfers.prepareSend(core(), Transfers.Mode.STANDARD, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Bsend_init}. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return persistent(
                errors,
                () -> Transfers.prepareSend(core(), Transfers.Mode.BUFFERED, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Ssend_init}. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return persistent(
                errors,
                () -> Transfers.prepareSend(core(), Transfers.Mode.SYNCHRONOUS, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Rsend_init}. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
        return persistent(
                errors,
                () -> Transfers.prepareSend(core(), Transfers.Mode.READY, Span.of(buf, count, type), dest, tag));
    }

    /** {@code MPI_Recv}. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) {
        return tryReceive(errors, ready(buf, 0, count, type), source, tag) instanceof Status status
                ? status
                : errors.call(() -> Transfers.receive(core(), Span.of(buf, count, type), source, tag));
    }

    /** {@code MPI_Irecv}. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) {
        return tryStart(errors, false, ready(buf, 0, count, type), source, tag) instanceof Request request
                ? request
                : started(() -> Transfers.startReceive(core(), Span.of(buf, count, type), source, tag));
    }

    /** {@code MPI_Recv_init}. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) {
        return persistent(errors, () -> Transfers.prepareReceive(core(), Span.of(buf, count, type), source, tag));
    }

    /** {@code MPI_Sendrecv}. */
    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        if (sendbuf != recvbuf
                && trySendReceive(
                                errors,
                                ready(sendbuf, 0, sendcount, sendtype),
                                dest,
                                sendtag,
                                ready(recvbuf, 0, recvcount, recvtype),
                                source,
                                recvtag)
                        instanceof Status status) {
            return status;
        }
        return errors.call(() -> Transfers.sendReceive(
                core(),
                Span.of(sendbuf, sendcount, sendtype),
                dest,
                sendtag,
                Span.of(recvbuf, recvcount, recvtype),
                source,
                recvtag));
    }

    /** {@code MPI_Sendrecv_replace}. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag) {
        return errors.call(() -> Transfers.replace(core(), Span.of(buf, count, type), dest, sendtag, source, recvtag));
    }

    /** {@code MPI_Probe}. */
    public Status probe(int source, int tag) {
        return errors.call(() -> new Status(core().probe(source, tag)));
    }

    /** {@code MPI_Iprobe}: returns null if there is no such message. */
    public @Nullable Status iProbe(int source, int tag) {
        return errors.call(() -> core().iprobe(source, tag)).map(Status::new).orElse(null);
    }

    /** {@code MPI_Pack}: returns the position after the data. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position) {
        return errors.call(() -> Packing.pack(Span.of(inbuf, incount, type), _ -> outbuf, position));
    }

    /** {@code MPI_Unpack}: returns the position after the data. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type) {
        return errors.call(() -> Packing.unpack(inbuf, position, Span.of(outbuf, outcount, type)));
    }

    /** {@code MPI_Pack_size}. */
    public int packSize(int incount, Datatype type) {
        return errors.call(() -> Packing.size(incount, type));
    }
}
