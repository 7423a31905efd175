package jmpi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import jmpi.internal.base.memory.ChunkedMemory;
import jmpi.internal.services.objects.ObjectCodec;
import jmpi.internal.services.objects.ObjectMessages;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls for Java objects, which travel as messages of bytes. What a rank gets from itself is a copy
 * too, except that {@link #bcast} returns the root's own object. A codec's {@code IOException} becomes an
 * {@link MpiException}; a message that cannot be decoded is used up. Null is refused. If a rank cannot encode its part
 * of a collective, all ranks throw, and the communicator stays usable.
 *
 * @param <T> the type of the objects
 */
public final class ObjectCalls<T> {
    /**
     * An object and where it came from.
     *
     * @param <T> the type of the object
     * @param value the object
     * @param source the sender's rank
     * @param tag the message's tag
     */
    public record Received<T>(T value, int source, int tag) {}

    private record CodecBinding<T>(Codec<T> codec) implements ObjectCodec<T> {
        @Override
        public void encode(T value, OutputStream out) throws IOException {
            codec.encode(value, out);
        }

        @Override
        public T decode(InputStream in) throws IOException {
            return codec.decode(in);
        }
    }

    private final Communicator comm;
    private final ObjectMessages<T> messages;

    ObjectCalls(Communicator comm, Codec<T> codec) {
        this.comm = comm;
        this.messages = new ObjectMessages<>(comm.impl, new CodecBinding<>(requireNonNull(codec, "codec")));
    }

    /** {@code MPI_Send}: as {@link Comm#send}. */
    public void send(T value, int dest, int tag) {
        comm.send(new Buf(messages.bytesOf(value)), dest, tag);
    }

    /** {@code MPI_Isend}: as {@link Comm#isend}. The object may be changed at once. */
    public Request isend(T value, int dest, int tag) {
        return comm.isend(new Buf(messages.bytesOf(value)), dest, tag);
    }

    /**
     * {@code MPI_Recv}: as {@link Comm#recv}, from any source but {@link Comm#NULL_RANK}, which has no object to give.
     */
    public Received<T> recv(int source, int tag) {
        ChunkedMemory bytes = new ChunkedMemory();
        Status status = comm.recv(new Buf(messages.bufferFor(source, bytes)), source, tag);
        try {
            return decode(bytes, status);
        } catch (VirtualMachineError e) {
            throw messages.decodingFailure(status.byteSize(), e);
        }
    }

    /**
     * {@code MPI_Irecv}: starts a {@link #recv}. The object is decoded by the first call of {@link ValueRequest#value}.
     */
    public ValueRequest<Received<T>> irecv(int source, int tag) {
        ChunkedMemory bytes = new ChunkedMemory();
        return comm.guard.call(() -> new ValueRequest<>(
                comm.guard,
                comm.impl.pointToPoint.irecv(messages.bufferFor(source, bytes), source, tag),
                status -> decode(bytes, status)));
    }

    /** {@code MPI_Bcast}: returns the root's object on every rank. The others may pass null. */
    public T bcast(@Nullable T value, int root) {
        return messages.bcast(value, root);
    }

    /** {@code MPI_Gather}: returns every rank's object at the root, in rank order, and an empty list elsewhere. */
    public List<T> gather(T value, int root) {
        return messages.gather(value, root);
    }

    /** {@code MPI_Allgather}: as {@link #gather}, with every rank getting the list. */
    public List<T> allGather(T value) {
        return messages.allGather(value);
    }

    /** {@code MPI_Scatter}: returns to each rank its object from the root's list. The others may pass null. */
    public T scatter(@Nullable List<T> values, int root) {
        return messages.scatter(values, root);
    }

    /**
     * {@code MPI_Alltoall}: sends the i-th object to rank i, and returns those that the ranks sent to this one, in rank
     * order.
     */
    public List<T> allToAll(List<T> values) {
        return messages.allToAll(values);
    }

    /**
     * {@code MPI_Reduce}: returns the ranks' objects combined in rank order at the root, which holds them all at once;
     * nothing elsewhere.
     */
    public Optional<T> reduce(T value, BinaryOperator<T> op, int root) {
        requireNonNull(op, "op");
        return gather(value, root).stream().reduce(op);
    }

    /** {@code MPI_Allreduce}: as {@link #reduce}, with every rank getting the result. */
    public T allReduce(T value, BinaryOperator<T> op) {
        return messages.allReduce(value, op);
    }

    /**
     * {@code MPI_Scan}: returns the objects of the ranks up to and including this one, combined in rank order. Each
     * holds them all at once.
     */
    public T scan(T value, BinaryOperator<T> op) {
        requireNonNull(op, "op");
        return allGather(value).stream().limit(comm.rank() + 1L).reduce(op).orElseThrow();
    }

    /** {@code MPI_Exscan}: as {@link #scan}, without this rank's own object. Rank 0 gets nothing. */
    public Optional<T> exScan(T value, BinaryOperator<T> op) {
        requireNonNull(op, "op");
        return allGather(value).stream().limit(comm.rank()).reduce(op);
    }

    private Received<T> decode(ChunkedMemory bytes, Status status) {
        return new Received<>(messages.decode(bytes, status.byteSize()), status.source(), status.tag());
    }
}
