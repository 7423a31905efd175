package jmpi.nativempi;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.Type;
import jmpi.nativempi.library.Constant;
import jmpi.nativempi.library.MpiLibrary;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of a {@link NativeComm}, with the arguments of {@link Comm}'s. The other ranks make the same form of
 * call: in MPI, a blocking collective does not match a nonblocking one.
 *
 * @param <R> what a call returns
 */
public abstract sealed class NativeCollectives<R> permits NativeComm, NativeCollectives.Nonblocking {
    private static final Map<Op, Constant> OPS = Map.ofEntries(
            Map.entry(Op.SUM, Constant.SUM),
            Map.entry(Op.PROD, Constant.PROD),
            Map.entry(Op.MIN, Constant.MIN),
            Map.entry(Op.MAX, Constant.MAX),
            Map.entry(Op.BAND, Constant.BAND),
            Map.entry(Op.BOR, Constant.BOR),
            Map.entry(Op.BXOR, Constant.BXOR),
            Map.entry(Op.LAND, Constant.LAND),
            Map.entry(Op.LOR, Constant.LOR),
            Map.entry(Op.LXOR, Constant.LXOR),
            Map.entry(Op.MINLOC, Constant.MINLOC),
            Map.entry(Op.MAXLOC, Constant.MAXLOC));

    /** A call's arguments before the communicator, and what copies its results to the program's buffers. */
    @SuppressWarnings("ArrayRecordComponent")
    record Call(Runnable copyBack, long... arguments) {}

    /** Starts each call, and returns its request. */
    static final class Nonblocking extends NativeCollectives<NativeRequest> {
        private final NativeComm comm;

        Nonblocking(NativeComm comm) {
            super(comm.mpi, comm.handle());
            this.comm = comm;
        }

        @Override
        NativeRequest run(String name, Function<Staging, Call> description) {
            return comm.start("MPI_I" + name.toLowerCase(Locale.ROOT), description);
        }
    }

    final NativeMpi mpi;
    final MpiLibrary library;
    final int rank;
    final int size;

    NativeCollectives(NativeMpi mpi, long handle) {
        this.mpi = mpi;
        this.library = mpi.library;
        this.rank = (int) library.get("MPI_Comm_rank", handle);
        this.size = (int) library.get("MPI_Comm_size", handle);
    }

    /** {@code MPI_Barrier}. */
    public final R barrier() {
        return run("Barrier", _ -> new Call(() -> {}));
    }

    /** {@code MPI_Bcast}. */
    public final R bcast(Buf buffer, int root) {
        return run("Bcast", staging -> {
            Staging.Copy data = isRoot(root) ? staging.in(buffer) : staging.out(buffer);
            return new Call(
                    rank == root ? () -> {} : () -> data.copyBack(0, buffer.count()),
                    data.address(),
                    data.count(),
                    typeOf(data),
                    root);
        });
    }

    /** {@code MPI_Reduce}, with a predefined operation. Only the root needs {@code recv}. */
    public final R reduce(Buf send, @Nullable Buf recv, Op op, int root) {
        return run(
                "Reduce",
                staging -> reduction(staging, send, isRoot(root) ? requireNonNull(recv, "recv") : null, op, root));
    }

    /** {@code MPI_Reduce}, in place at the root. */
    public final R reduce(Buf buffer, Op op, int root) {
        return reduce(buffer, buffer, op, root);
    }

    /** {@code MPI_Allreduce}, with a predefined operation. */
    public final R allReduce(Buf send, Buf recv, Op op) {
        return run("Allreduce", staging -> reduction(staging, send, recv, op));
    }

    /** {@code MPI_Allreduce}, in place. */
    public final R allReduce(Buf buffer, Op op) {
        return allReduce(buffer, buffer, op);
    }

    /** {@code MPI_Scan}, with a predefined operation. */
    public final R scan(Buf send, Buf recv, Op op) {
        return run("Scan", staging -> reduction(staging, send, recv, op));
    }

    /** {@code MPI_Gather}. Only the root needs {@code recv}. */
    public final R gather(Buf send, @Nullable Buf recv, int root) {
        return run(
                "Gather",
                staging -> exchange(
                        whole(staging, send, true), isRoot(root) ? even(staging, recv, false, send) : absent(1), root));
    }

    /** {@code MPI_Gatherv}. Only the root needs {@code recv} and {@code blocks}. */
    public final R gatherv(Buf send, @Nullable Buf recv, @Nullable Blocks blocks, int root) {
        return run(
                "Gatherv",
                staging -> exchange(
                        whole(staging, send, true),
                        isRoot(root) ? varying(staging, recv, false, blocks) : absent(2),
                        root));
    }

    /** {@code MPI_Scatter}. Only the root needs {@code send}. */
    public final R scatter(@Nullable Buf send, Buf recv, int root) {
        return run(
                "Scatter",
                staging -> exchange(
                        isRoot(root) ? even(staging, send, true, recv) : absent(1), whole(staging, recv, false), root));
    }

    /** {@code MPI_Scatterv}. Only the root needs {@code send} and {@code blocks}. */
    public final R scatterv(@Nullable Buf send, @Nullable Blocks blocks, Buf recv, int root) {
        return run(
                "Scatterv",
                staging -> exchange(
                        isRoot(root) ? varying(staging, send, true, blocks) : absent(2),
                        whole(staging, recv, false),
                        root));
    }

    /** {@code MPI_Allgather}. */
    public final R allGather(Buf send, Buf recv) {
        return run("Allgather", staging -> exchange(whole(staging, send, true), even(staging, recv, false, send)));
    }

    /** {@code MPI_Allgatherv}. */
    public final R allGatherv(Buf send, Buf recv, Blocks blocks) {
        return run(
                "Allgatherv", staging -> exchange(whole(staging, send, true), varying(staging, recv, false, blocks)));
    }

    /** {@code MPI_Alltoall}. */
    public final R allToAll(Buf send, Buf recv) {
        Buf block = send.slice(0, send.count() / size);
        return run(
                "Alltoall", staging -> exchange(even(staging, send, true, block), even(staging, recv, false, block)));
    }

    /** {@code MPI_Alltoallv}. */
    public final R allToAllv(Buf send, Blocks sendBlocks, Buf recv, Blocks recvBlocks) {
        return run(
                "Alltoallv",
                staging ->
                        exchange(varying(staging, send, true, sendBlocks), varying(staging, recv, false, recvBlocks)));
    }

    /** Makes or starts the call that MPI names {@code MPI_} and {@code name}. */
    abstract R run(String name, Function<Staging, Call> description);

    final long typeOf(Staging.Copy copy) {
        return library.valueOf(copy.type());
    }

    private boolean isRoot(int root) {
        if (root < 0 || root >= size) {
            throw new MpiException(
                    MpiException.Reason.RANK, "root is " + root + " but must be from 0 to " + (size - 1));
        }
        return rank == root;
    }

    private Call reduction(Staging staging, Buf send, @Nullable Buf recv, Op op, long... root) {
        Staging.Copy in = staging.in(send);
        boolean isBytes = in.type() == Constant.BYTE;
        if (!(OPS.get(op) instanceof Constant operation)
                || (isBytes && !send.type().equals(Type.BYTE))) {
            throw new MpiException(
                    MpiException.Reason.OPERATION,
                    "a C MPI reduces only its predefined types by its predefined operations, not " + send.type()
                            + " by " + op);
        }
        if (recv != null && (recv.byteSize() != send.byteSize())) {
            throw new MpiException(MpiException.Reason.COUNT, "recv is " + recv + ", which does not match " + send);
        }
        Staging.Copy out = recv == null ? null : staging.out(recv);
        if (out != null && out.type() != in.type() && out.type() != Constant.BYTE) {
            throw new MpiException(MpiException.Reason.TYPE, "recv is " + recv + ", whose type does not match " + send);
        }
        // MPI has no arithmetic on MPI_BYTE.
        long type = isBytes ? library.valueOf(Constant.SIGNED_CHAR) : typeOf(in);
        return new Call(
                out == null ? () -> {} : () -> out.copyBack(0, out.buffer().count()),
                concat(
                        new long[] {
                            in.address(), out == null ? 0 : out.address(), in.count(), type, library.valueOf(operation)
                        },
                        root));
    }

    /** Describes one side of a call as a single block. */
    private Call whole(Staging staging, Buf buffer, boolean isSent) {
        Staging.Copy copy = isSent ? staging.in(buffer) : staging.out(buffer);
        return new Call(() -> copy.copyBack(0, buffer.count()), copy.address(), copy.count(), typeOf(copy));
    }

    /** Describes a side that has a block for each rank. */
    private Call even(Staging staging, @Nullable Buf given, boolean isSent, Buf block) {
        Buf buffer = requireNonNull(given, isSent ? "send" : "recv");
        if (buffer.byteSize() != size * block.byteSize() || buffer.count() % size != 0) {
            throw new MpiException(
                    MpiException.Reason.COUNT, buffer + " must hold " + size + " blocks, each as long as " + block);
        }
        Staging.Copy copy = isSent ? staging.in(buffer) : staging.out(buffer);
        return new Call(
                () -> copy.copyBack(0, buffer.count()),
                copy.address(),
                copy.countOf(buffer.count() / size),
                typeOf(copy));
    }

    /** Describes a side whose blocks differ. */
    private Call varying(Staging staging, @Nullable Buf given, boolean isSent, @Nullable Blocks givenBlocks) {
        Buf buffer = requireNonNull(given, isSent ? "send" : "recv");
        Blocks blocks = requireNonNull(givenBlocks, "blocks");
        if (blocks.size() != size
                || IntStream.range(0, size)
                        .anyMatch(member -> blocks.offset(member) + blocks.count(member) > buffer.count())) {
            throw new MpiException(
                    MpiException.Reason.COUNT, blocks + " must name " + size + " blocks that lie inside " + buffer);
        }
        Staging.Copy copy = isSent ? staging.in(buffer) : staging.out(buffer);
        return new Call(
                () -> IntStream.range(0, size)
                        .forEach(member -> copy.copyBack(blocks.offset(member), blocks.count(member))),
                copy.address(),
                staging.ints(size, member -> copy.countOf(blocks.count(member))),
                staging.ints(size, member -> copy.countOf(blocks.offset(member))),
                typeOf(copy));
    }

    /**
     * Returns placeholder arguments for the root's buffer, on a rank that is not the root. {@code counts} is the number
     * of arguments between the buffer's address and its type.
     */
    private Call absent(int counts) {
        return new Call(() -> {}, concat(new long[1 + counts], library.valueOf(Constant.BYTE)));
    }

    private static Call exchange(Call sent, Call received, long... root) {
        return new Call(received.copyBack, concat(concat(sent.arguments, received.arguments), root));
    }

    static long[] concat(long[] first, long... second) {
        return LongStream.concat(LongStream.of(first), LongStream.of(second)).toArray();
    }
}
