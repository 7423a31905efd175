package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Holds a message that a probe has reserved, until it is received. */
public final class Message {
    private jmpi.@Nullable Message reserved;
    private Errors errors = Errors.WORLD;

    /** Makes a null message, for a probe to fill. */
    public Message() {}

    public boolean isNull() {
        return reserved == null;
    }

    public boolean isNoProc() {
        return reserved != null && reserved.status().source() == MPI.PROC_NULL;
    }

    /** {@code MPI_Mprobe}. */
    public Status mProbe(int source, int tag, Comm comm) {
        return comm.errors.call(() -> hold(comm.core().mprobe(source, tag), comm));
    }

    /** {@code MPI_Improbe}: returns null if there is no such message. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) {
        return comm.errors
                .call(() -> comm.core().improbe(source, tag))
                .map(found -> hold(found, comm))
                .orElse(null);
    }

    /** {@code MPI_Mrecv}. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) {
        return errors.call(() -> receive(Span.of(buf, count, type)).await());
    }

    /** {@code MPI_Imrecv}. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) {
        return new Request(errors, errors.call(() -> receive(Span.of(buf, count, type))));
    }

    private Status hold(jmpi.Message found, Comm comm) {
        reserved = found;
        errors = comm.errors;
        return new Status(found.status());
    }

    private Pending receive(Span room) {
        if (!(reserved instanceof jmpi.Message message)) {
            throw new MPIException(MPI.ERR_REQUEST, "the Message is null; call mProbe or imProbe first");
        }
        Pending receive = Pending.of(message.irecv(room.roomFor(message.status().source())));
        reserved = null;
        return receive;
    }
}
