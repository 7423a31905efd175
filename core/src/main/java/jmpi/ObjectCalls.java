package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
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

    private final Communicator comm;
    private final ObjectCodec<T> codec;
    private final ObjectMessages<T> messages;

    ObjectCalls(Communicator comm, Codec<T> codec) {
        this.comm = comm;
        this.codec = InternalCodec.implOf(requireNonNull(codec, "codec"));
        this.messages = new ObjectMessages<>(comm.impl, this.codec);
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
        return Agreement.asOneCall(comm, "ObjectCalls.bcast", () -> messages.bcast(value, root));
    }

    /** {@code MPI_Gather}: returns every rank's object at the root, in rank order, and an empty list elsewhere. */
    public List<T> gather(T value, int root) {
        return Agreement.asOneCall(comm, "ObjectCalls.gather", () -> messages.gather(value, root));
    }

    /** {@code MPI_Allgather}: as {@link #gather}, with every rank getting the list. */
    public List<T> allGather(T value) {
        return Agreement.asOneCall(comm, "ObjectCalls.allGather", () -> messages.allGather(value));
    }

    /** {@code MPI_Scatter}: returns to each rank its object from the root's list. The others may pass null. */
    public T scatter(@Nullable List<T> values, int root) {
        return Agreement.asOneCall(comm, "ObjectCalls.scatter", () -> messages.scatter(values, root));
    }

    /**
     * {@code MPI_Alltoall}: sends the i-th object to rank i, and returns those that the ranks sent to this one, in rank
     * order.
     */
    public List<T> allToAll(List<T> values) {
        return Agreement.asOneCall(comm, "ObjectCalls.allToAll", () -> messages.allToAll(values));
    }

    /**
     * {@code MPI_Reduce}: returns the ranks' objects combined in rank order at the root, which holds them all at once;
     * nothing elsewhere.
     */
    public Optional<T> reduce(T value, BinaryOperator<T> op, int root) {
        requireNonNull(op, "op");
        return Agreement.asOneCall(
                comm, "ObjectCalls.reduce", () -> gather(value, root).stream().reduce(op));
    }

    /** {@code MPI_Allreduce}: as {@link #reduce}, with every rank getting the result. */
    public T allReduce(T value, BinaryOperator<T> op) {
        return Agreement.asOneCall(comm, "ObjectCalls.allReduce", () -> messages.allReduce(value, op));
    }

    /**
     * {@code MPI_Scan}: returns the objects of the ranks up to and including this one, combined in rank order. Each
     * holds them all at once.
     */
    public T scan(T value, BinaryOperator<T> op) {
        requireNonNull(op, "op");
        return Agreement.asOneCall(
                comm,
                "ObjectCalls.scan",
                () -> allGather(value).stream()
                        .limit(comm.rank() + 1L)
                        .reduce(op)
                        .orElseThrow());
    }

    /** {@code MPI_Exscan}: as {@link #scan}, without this rank's own object. Rank 0 gets nothing. */
    public Optional<T> exScan(T value, BinaryOperator<T> op) {
        requireNonNull(op, "op");
        return Agreement.asOneCall(
                comm,
                "ObjectCalls.exScan",
                () -> allGather(value).stream().limit(comm.rank()).reduce(op));
    }

    /**
     * Collectively sorts all ranks' items, and returns this rank's part, which follows those of the lower ranks. Equal
     * items keep their order, by rank and then by place. Each part is within 10%, or one item, of an even share.
     *
     * <p>As in {@link #shuffle}, the given items are left alone, and those that stay on their rank are not copied.
     */
    public List<T> sort(Collection<? extends T> items, Comparator<? super T> order) {
        return Agreement.asOneCall(comm, "ObjectCalls.sort", () -> new ObjectShuffle<>(comm, codec).sort(items, order));
    }

    /**
     * Collectively brings the items with equal keys together on one rank, and returns this rank's, by sender and in the
     * sender's order. Which rank that is depends only on the key and the communicator's size.
     *
     * @param key gives a string, a boxed primitive, an enum, a UUID, a big number, a value of {@code java.time}, null,
     *     or a record, list, set, map, entry or optional of those. Other types' hash codes may differ between JVMs
     */
    public List<T> shuffle(Collection<? extends T> items, Function<? super T, ? extends @Nullable Object> key) {
        return Agreement.asOneCall(
                comm, "ObjectCalls.shuffle", () -> new ObjectShuffle<>(comm, codec).shuffle(items, key));
    }

    /**
     * As {@link #shuffle}, but combines the items of each key in that order, first on their own ranks.
     *
     * @param op it is associative, and its result has its operands' key
     */
    public <K extends @Nullable Object> Map<K, T> reduceByKey(
            Collection<? extends T> items, Function<? super T, ? extends K> key, BinaryOperator<T> op) {
        return Agreement.asOneCall(
                comm, "ObjectCalls.reduceByKey", () -> new ObjectShuffle<>(comm, codec).reduceByKey(items, key, op));
    }

    private Received<T> decode(ChunkedMemory bytes, Status status) {
        return new Received<>(messages.decode(bytes, status.byteSize()), status.source(), status.tag());
    }
}
