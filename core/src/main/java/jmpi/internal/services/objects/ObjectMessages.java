package jmpi.internal.services.objects;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.ChunkedMemory;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.comm.CommCollectives;
import jmpi.internal.comm.CommImpl;
import org.jspecify.annotations.Nullable;

/**
 * Sends objects as bytes. A collective first exchanges the lengths, which also tell of a rank that could not encode.
 */
public final class ObjectMessages<T> {

    /** The length that a rank announces when it could not encode or combine its objects. */
    private static final long FAILED = -1;

    private final CommImpl comm;
    private final ObjectCodec<T> codec;

    public ObjectMessages(CommImpl comm, ObjectCodec<T> codec) {
        this.comm = comm;
        this.codec = codec;
    }

    public BufferDescriptor bytesOf(T value) {
        return encode(value).bytes();
    }

    /** Returns a buffer that takes a message of any length into {@code bytes}. */
    public BufferDescriptor bufferFor(int source, ChunkedMemory bytes) {
        if (source == Ranks.NULL_RANK) {
            throw comm.guard.failed(
                    new MpiException(MpiException.Reason.RANK, "source is NULL_RANK, which has no object to give"));
        }
        return new BufferDescriptor(bytes, 0, Datatype.MAX_BYTES, Datatype.BYTE);
    }

    /** Decodes a message that came into {@link #bufferFor}'s buffer. */
    public T decode(ChunkedMemory bytes, long length) {
        return new EncodedObjects<>(comm, codec, bytes, BlockLayout.of(length)).decode(0);
    }

    /** Wraps an error that came after a message was consumed. A bare error would mean that the call had no effect. */
    public MpiException decodingFailure(long length, VirtualMachineError cause) {
        return EncodedObjects.decodingFailure(comm, length, cause);
    }

    public T bcast(@Nullable T value, int root) {
        return bcastUndecoded(value, root).get();
    }

    /** Leaves decoding to the caller, which can then tell the other ranks if that fails. */
    public Supplier<T> bcastUndecoded(@Nullable T value, int root) {
        checkIntra(root);
        if (comm.rank() != root) {
            EncodedObjects<T> received = receiveBcast(root);
            return () -> received.decode(0);
        }
        T own = atRoot(value, "value");
        var _ = sendBcast(() -> own, root);
        return () -> own;
    }

    public List<T> gather(T value, int root) {
        return gatherBytes(value, root).decodeAll();
    }

    /** As {@link #bcastUndecoded}. */
    public Supplier<List<T>> gatherUndecoded(T value, int root) {
        return gatherBytes(value, root)::decodeAll;
    }

    public List<T> allGather(T value) {
        CommCollectives ranks = checkIntra(0);
        EncodedObjects<T> own = prepare(() -> encode(value), () -> ranks.allGather(FAILED));
        return comm.guard
                .call(() -> {
                    EncodedObjects<T> all = expect(ranks.allGather(own.blocks().counts), 0);
                    ranks.allGatherv(own.bytes(), all.bytes(), all.blocks());
                    return all;
                })
                .decodeAll();
    }

    public T scatter(@Nullable List<T> values, int root) {
        CommCollectives ranks = checkIntra(root);
        List<T> given = comm.rank() == root ? oneForEachRank(atRoot(values, "values")) : List.of();

        EncodedObjects<T> all =
                prepare(() -> EncodedObjects.encode(comm, codec, given), () -> scatterLengths(failures(), root));
        return comm.guard
                .call(() -> {
                    EncodedObjects<T> own = expect(scatterLengths(all.blocks().counts, root), root);
                    ranks.call(CollectiveVariant.SCATTERV, all.bytes(), all.blocks(), own.bytes(), null, null, root);
                    return own;
                })
                .decode(0);
    }

    public List<T> allToAll(List<T> values) {
        return allToAllUndecoded(values).received.get();
    }

    /** What an all-to-all has brought, and how many bytes this rank sent in it. */
    public record Exchanged<T>(Supplier<List<T>> received, long sentBytes) {}

    /** As {@link #bcastUndecoded}. */
    public Exchanged<T> allToAllUndecoded(List<T> values) {
        CommCollectives ranks = checkIntra(0);
        List<T> given = oneForEachRank(values);
        EncodedObjects<T> out =
                prepare(() -> EncodedObjects.encode(comm, codec, given), () -> ranks.allToAll(failures()));
        return comm.guard.call(() -> {
            EncodedObjects<T> all = expect(ranks.allToAll(out.blocks().counts), 0);
            ranks.allToAllv(out.bytes(), out.blocks(), all.bytes(), all.blocks());
            return new Exchanged<>(all::decodeAll, out.blocks().total());
        });
    }

    public T allReduce(T value, BinaryOperator<T> op) {
        requireNonNull(op, "op");
        if (comm.rank() != 0) {
            return comm.guard
                    .call(() -> {
                        var _ = gatherBytes(value, 0);
                        return receiveBcast(0);
                    })
                    .decode(0);
        }
        return comm.guard.call(() -> {
            EncodedObjects<T> all = gatherBytes(value, 0);
            return sendBcast(() -> all.decodeAll().stream().reduce(op).orElseThrow(), 0);
        });
    }

    private EncodedObjects<T> gatherBytes(T value, int root) {
        CommCollectives ranks = checkIntra(root);
        EncodedObjects<T> own = prepare(() -> encode(value), () -> ranks.allReduceMax(comm.rank()));
        return comm.guard.call(() -> {
            int failed = ranks.allReduceMax(-1);
            if (failed >= 0) {
                throw failedAt(failed);
            }
            long[] lengths = new long[comm.rank() == root ? comm.size() : 0];
            ranks.call(
                    CollectiveVariant.GATHER,
                    BufferDescriptor.of(own.blocks().counts),
                    null,
                    BufferDescriptor.of(lengths),
                    null,
                    null,
                    root);
            EncodedObjects<T> all = expect(lengths, 0);
            ranks.call(CollectiveVariant.GATHERV, own.bytes(), null, all.bytes(), all.blocks(), null, root);
            return all;
        });
    }

    private T sendBcast(Supplier<T> source, int root) {
        CommCollectives ranks = checkIntra(root);
        Runnable announceFailure = () -> ranks.bcast(FAILED, root);
        T value = prepare(source, announceFailure);
        BufferDescriptor bytes = prepare(() -> encode(value).bytes(), announceFailure);
        comm.guard.run(() -> {
            ranks.bcast(bytes.bytes, root);
            ranks.bcast(bytes, root);
        });
        return value;
    }

    private EncodedObjects<T> receiveBcast(int root) {
        CommCollectives ranks = checkIntra(root);
        return comm.guard.call(() -> {
            EncodedObjects<T> room = expect(new long[] {ranks.bcast(0L, root)}, root);
            ranks.bcast(room.bytes(), root);
            return room;
        });
    }

    /**
     * Runs the program's code. If that throws, this rank still announces the failure in the collective's first step, or
     * the other ranks would match its next collective with this one.
     */
    private <R> R prepare(Supplier<R> userCode, Runnable announceFailure) {
        try {
            return userCode.get();
        } catch (Throwable e) {
            comm.guard.run(() -> {
                announceFailure.run();
                comm.runtime.gate.noteThrownByUser(e);
            });
            if (e instanceof VirtualMachineError) {
                throw EncodedObjects.failure(comm, "cannot encode or combine the objects", e);
            }
            throw e;
        }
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

    private CommCollectives checkIntra(int root) {
        return comm.guard.call(() -> {
            if (comm.isInter()) {
                throw new MpiException(
                        MpiException.Reason.STATE, "an InterComm has no collectives of objects; merge it");
            }
            ArgumentChecks.checkRank("root", root, comm.size());
            return comm.collectives;
        });
    }

    private <V> V atRoot(@Nullable V argument, String name) {
        return comm.guard.call(() -> ArgumentChecks.atRoot(argument, name));
    }

    private List<T> oneForEachRank(List<T> values) {
        if (values.size() != comm.size()) {
            throw comm.guard.failed(new MpiException(
                    MpiException.Reason.COUNT,
                    "values has " + values.size() + " objects but must have one for each of the " + comm.size()
                            + " ranks; to give a rank several, make them one list"));
        }
        return values;
    }

    private EncodedObjects<T> encode(T value) {
        return EncodedObjects.encode(comm, codec, Collections.singletonList(value));
    }

    private long[] failures() {
        return LongStream.generate(() -> FAILED).limit(comm.size()).toArray();
    }

    private long[] scatterLengths(long[] lengths, int root) {
        long[] own = new long[1];
        comm.collectives.call(
                CollectiveVariant.SCATTER,
                BufferDescriptor.of(lengths),
                null,
                BufferDescriptor.of(own),
                null,
                null,
                root);
        return own;
    }
}
