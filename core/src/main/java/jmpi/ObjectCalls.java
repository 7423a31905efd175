package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import jmpi.internal.memory.ChunkedMemory;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls for Java objects, which travel as messages of bytes. What a rank gets from itself is a copy
 * too, except that {@link #bcast} returns the root's own object. A codec's {@code IOException} becomes an
 * {@link MpiException}; a message that cannot be decoded is used up. If a rank cannot encode its part of a collective,
 * all ranks throw, and the communicator stays usable.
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

    /** The length that a rank announces when it has nothing to send. */
    private static final long FAILED = -1;

    private final Communicator comm;
    private final Codec<T> codec;

    ObjectCalls(Communicator comm, Codec<T> codec) {
        this.comm = comm;
        this.codec = requireNonNull(codec, "codec");
    }

    /** As {@link Comm#send}. */
    public void send(T value, int dest, int tag) {
        comm.send(encode(value).bytes(), dest, tag);
    }

    /** As {@link Comm#isend}. The object may be changed at once. */
    public Request isend(T value, int dest, int tag) {
        return comm.isend(encode(value).bytes(), dest, tag);
    }

    /** As {@link Comm#recv}, from any source but {@link Comm#NULL_RANK}, which has no object to give. */
    public Received<T> recv(int source, int tag) {
        ChunkedMemory bytes = new ChunkedMemory();
        Status status = comm.recv(bufferFor(source, bytes), source, tag);
        try {
            return received(bytes, status);
        } catch (VirtualMachineError e) {
            // The message is used up, so the call must not seem to have done nothing.
            throw EncodedObjects.failure(comm, "cannot decode an object of " + status.bytes + " bytes", e);
        }
    }

    /** Starts a {@link #recv}. The object is decoded by the first call of {@link ValueRequest#value}. */
    public ValueRequest<Received<T>> irecv(int source, int tag) {
        ChunkedMemory bytes = new ChunkedMemory();
        return comm.gate.call(() -> new ValueRequest<>(
                comm.irecv(bufferFor(source, bytes), source, tag), status -> received(bytes, status)));
    }

    /** Returns the root's object on every rank. The others may pass null. */
    public T bcast(@Nullable T value, int root) {
        if (oneGroup(root).rank() != root) {
            return receiveBcast(root).decode(0);
        }
        T own = atRoot(value, "value");
        return sendBcast(() -> own, root);
    }

    /** Returns every rank's object at the root, in rank order, and an empty list elsewhere. */
    public List<T> gather(T value, int root) {
        return gatherBytes(value, root).decodeAll();
    }

    /** As {@link #gather}, with every rank getting the list. */
    public List<T> allGather(T value) {
        Comm ranks = oneGroup(0);
        long[] lengths = new long[ranks.size()];
        requireNonNull(value, "value");
        EncodedObjects<T> own = prepare(() -> encode(value), () -> ranks.allGather(failures(1), Buf.of(lengths)));
        return comm.gate
                .call(() -> {
                    ranks.allGather(Buf.of(own.blocks().counts), Buf.of(lengths));
                    EncodedObjects<T> all = expect(lengths, 0);
                    ranks.allGatherv(own.bytes(), all.bytes(), all.blocks());
                    return all;
                })
                .decodeAll();
    }

    /** Returns to each rank its object from the root's list. The others may pass null. */
    public T scatter(@Nullable List<T> values, int root) {
        Comm ranks = oneGroup(root);
        List<T> given = ranks.rank() == root ? oneForEachRank(atRoot(values, "values")) : List.of();
        long[] length = new long[1];
        EncodedObjects<T> all = prepare(
                () -> EncodedObjects.encode(comm, codec, given),
                () -> ranks.scatter(failures(ranks.size()), Buf.of(length), root));
        return comm.gate
                .call(() -> {
                    ranks.scatter(Buf.of(all.blocks().counts), Buf.of(length), root);
                    EncodedObjects<T> own = expect(length, root);
                    ranks.scatterv(all.bytes(), all.blocks(), own.bytes(), root);
                    return own;
                })
                .decode(0);
    }

    /** Sends the i-th object to rank i, and returns those that the ranks sent to this one, in rank order. */
    public List<T> allToAll(List<T> values) {
        Comm ranks = oneGroup(0);
        List<T> given = oneForEachRank(values);
        long[] lengths = new long[ranks.size()];
        EncodedObjects<T> out = prepare(
                () -> EncodedObjects.encode(comm, codec, given),
                () -> ranks.allToAll(failures(ranks.size()), Buf.of(lengths)));
        return comm.gate
                .call(() -> {
                    ranks.allToAll(Buf.of(out.blocks().counts), Buf.of(lengths));
                    EncodedObjects<T> all = expect(lengths, 0);
                    ranks.allToAllv(out.bytes(), out.blocks(), all.bytes(), all.blocks());
                    return all;
                })
                .decodeAll();
    }

    /**
     * Returns the ranks' objects combined in rank order at the root, which holds them all at once; nothing elsewhere.
     */
    public Optional<T> reduce(T value, BinaryOperator<T> op, int root) {
        requireNonNull(op, "op");
        return gather(value, root).stream().reduce(op);
    }

    /** As {@link #reduce}, with every rank getting the result. */
    public T allReduce(T value, BinaryOperator<T> op) {
        requireNonNull(op, "op");
        if (comm.rank() != 0) {
            return comm.gate
                    .call(() -> {
                        var _ = gatherBytes(value, 0);
                        return receiveBcast(0);
                    })
                    .decode(0);
        }
        return comm.gate.call(() -> {
            EncodedObjects<T> all = gatherBytes(value, 0);
            return sendBcast(() -> all.decodeAll().stream().reduce(op).orElseThrow(), 0);
        });
    }

    /**
     * Returns the objects of the ranks up to and including this one, combined in rank order. Each holds them all at
     * once.
     */
    public T scan(T value, BinaryOperator<T> op) {
        requireNonNull(op, "op");
        return allGather(value).stream().limit(comm.rank() + 1L).reduce(op).orElseThrow();
    }

    private EncodedObjects<T> gatherBytes(T value, int root) {
        Comm ranks = oneGroup(root);
        requireNonNull(value, "value");
        EncodedObjects<T> own = prepare(() -> encode(value), () -> ranks.allReduce(ranks.rank(), Op.MAX));
        return comm.gate.call(() -> {
            int failed = ranks.allReduce(-1, Op.MAX);
            if (failed >= 0) {
                throw failedAt(failed);
            }
            long[] lengths = new long[ranks.rank() == root ? ranks.size() : 0];
            ranks.gather(Buf.of(own.blocks().counts), Buf.of(lengths), root);
            EncodedObjects<T> all = expect(lengths, 0);
            ranks.gatherv(own.bytes(), all.bytes(), all.blocks(), root);
            return all;
        });
    }

    private T sendBcast(Supplier<T> source, int root) {
        Comm ranks = oneGroup(root);
        Runnable announceFailure = () -> ranks.bcast(FAILED, root);
        T value = prepare(source, announceFailure);
        Buf bytes = prepare(() -> encode(value).bytes(), announceFailure);
        comm.gate.run(() -> {
            ranks.bcast(bytes.bytes, root);
            ranks.bcast(bytes, root);
        });
        return value;
    }

    private EncodedObjects<T> receiveBcast(int root) {
        Comm ranks = oneGroup(root);
        return comm.gate.call(() -> {
            EncodedObjects<T> room = expect(new long[] {ranks.bcast(0L, root)}, root);
            ranks.bcast(room.bytes(), root);
            return room;
        });
    }

    /**
     * If the program's code throws, this rank still takes a first step, or the others would take its next call for
     * this.
     */
    private <R> R prepare(Supplier<R> programsCode, Runnable announceFailure) {
        try {
            return programsCode.get();
        } catch (Throwable e) {
            comm.gate.run(() -> {
                announceFailure.run();
                comm.session.noteThrownByProgram(e);
            });
            if (e instanceof VirtualMachineError) {
                throw EncodedObjects.failure(comm, "cannot encode or combine the objects", e);
            }
            throw e;
        }
    }

    private static Buf failures(int count) {
        return Buf.of(LongStream.generate(() -> FAILED).limit(count).toArray());
    }

    /** Takes the lengths that the ranks from {@code firstRank} on have announced. */
    private EncodedObjects<T> expect(long[] lengths, int firstRank) {
        for (int i = 0; i < lengths.length; i++) {
            if (lengths[i] == FAILED) {
                throw failedAt(firstRank + i);
            }
        }
        return EncodedObjects.expect(comm, codec, lengths);
    }

    private MpiException failedAt(int rank) {
        return new MpiException(
                MpiException.Reason.CODEC,
                List.of(comm.context.peer(rank)),
                "rank " + rank + " could not encode or combine its objects, so this collective has no result");
    }

    private Buf bufferFor(int source, ChunkedMemory bytes) {
        if (source == Comm.NULL_RANK) {
            throw comm.gate.failed(
                    new MpiException(MpiException.Reason.RANK, "source is NULL_RANK, which has no object to give"));
        }
        return new Buf(bytes, 0, Type.MAX_BYTES, Type.BYTE);
    }

    private Received<T> received(ChunkedMemory bytes, Status status) {
        T value = new EncodedObjects<>(comm, codec, bytes, Blocks.of(status.bytes)).decode(0);
        return new Received<>(value, status.source(), status.tag());
    }

    private Comm oneGroup(int root) {
        return comm.gate.call(() -> {
            if (!(comm instanceof Comm ranks)) {
                throw new MpiException(
                        MpiException.Reason.STATE, "an InterComm has no collectives of objects; merge it");
            }
            MpiException.checkRank("root", root, ranks.size());
            return ranks;
        });
    }

    private <V> V atRoot(@Nullable V argument, String name) {
        return comm.gate.call(() -> Arguments.atRoot(argument, name));
    }

    private List<T> oneForEachRank(List<T> values) {
        if (values.size() != comm.size()) {
            throw comm.gate.failed(new MpiException(
                    MpiException.Reason.COUNT,
                    "values has " + values.size() + " objects but must have one for each of the " + comm.size()
                            + " ranks; to give a rank several, make them one list"));
        }
        return List.copyOf(values);
    }

    private EncodedObjects<T> encode(T value) {
        return EncodedObjects.encode(comm, codec, List.of(requireNonNull(value, "value")));
    }
}
