package jmpi.nativempi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.ThreadLevel;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.pmi.NativeMpiStart;
import jmpi.internal.startup.runtime.OpenRuntimes;
import jmpi.nativempi.job.MpiLauncher;
import jmpi.nativempi.library.Abi;
import jmpi.nativempi.library.Constant;

/**
 * A communicator of the C MPI, whose other ranks may be written in any language. Its calls take the arguments of
 * {@link Comm}'s, with the same {@link Comm#ANY_SOURCE}, {@link Comm#ANY_TAG} and {@link Comm#NULL_RANK}. A blocking
 * collective returns an empty status.
 */
public final class NativeComm extends NativeCollectives<NativeStatus> implements AutoCloseable {
    /**
     * The ranks of this communicator, for {@code Mpi.join}. Beyond the all-gather that starts a job, this class offers
     * a launcher, so that the C MPI can also abort the job and carry its messages.
     */
    private final class Members implements Mpi.AllGather, NativeMpiStart.Subset {
        @Override
        public Launcher connect() throws IOException {
            return new MpiLauncher(mpi.process, handle());
        }

        @Override
        public String[] allGather(String text) {
            return MpiLauncher.allGather(mpi.process, handle(), text);
        }
    }

    private final long handle;
    private final AtomicBoolean isFreed = new AtomicBoolean();

    NativeComm(NativeMpi mpi, long handle) {
        super(mpi, handle);
        this.handle = handle;
    }

    /** {@code MPI_Comm_rank}. */
    public int rank() {
        return rank;
    }

    /** {@code MPI_Comm_size}. */
    public int size() {
        return size;
    }

    /** Returns the {@code MPI_Comm}, as {@link NativeMpi#handle} does. */
    public long handle() {
        mpi.checkOpen();
        if (isFreed.get()) {
            throw new MpiException(MpiException.Reason.STATE, "the communicator was freed by close()");
        }
        return handle;
    }

    /** {@code MPI_Comm_c2f}. */
    public int fortranHandle() {
        return library.fortranHandleOf(handle());
    }

    /** {@code MPI_Send}. */
    public void send(Buf buffer, int dest, int tag) {
        var _ = isend(buffer, dest, tag).waitFor();
    }

    /** {@code MPI_Ssend}. */
    public void ssend(Buf buffer, int dest, int tag) {
        var _ = issend(buffer, dest, tag).waitFor();
    }

    /** {@code MPI_Isend}. */
    public NativeRequest isend(Buf buffer, int dest, int tag) {
        return startSend("MPI_Isend", buffer, dest, tag);
    }

    /** {@code MPI_Issend}. */
    public NativeRequest issend(Buf buffer, int dest, int tag) {
        return startSend("MPI_Issend", buffer, dest, tag);
    }

    /** {@code MPI_Recv}. */
    public NativeStatus recv(Buf buffer, int source, int tag) {
        return irecv(buffer, source, tag).waitFor();
    }

    /** {@code MPI_Irecv}. */
    public NativeRequest irecv(Buf buffer, int source, int tag) {
        return withStaging(staging -> {
            Staging.Copy copy = staging.out(buffer);
            long request = library.get(
                    "MPI_Irecv",
                    copy.address(),
                    copy.count(),
                    typeOf(copy),
                    rankInC(source, true),
                    tagInC(tag, true),
                    handle());
            return new NativeRequest(mpi, staging, request, status -> {
                NativeStatus message = NativeStatus.of(library, status);
                copy.copyBack(message);
                return message;
            });
        });
    }

    /** {@code MPI_Sendrecv}. */
    public NativeStatus sendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        // Check the receive first, since a message that has been sent cannot be taken back.
        try (Staging staging = new Staging()) {
            var _ = staging.out(recv).count();
            var _ = rankInC(source, true);
            var _ = tagInC(recvTag, true);
        }
        return NativeRequest.waitAll(isend(send, dest, sendTag), irecv(recv, source, recvTag))
                .getLast();
    }

    /** {@code MPI_Probe}. */
    public NativeStatus probe(int source, int tag) {
        AtomicReference<Optional<NativeStatus>> found = new AtomicReference<>(Optional.empty());
        mpi.process.await(() -> found.updateAndGet(_ -> iprobe(source, tag)).isPresent());
        return requireNonNull(found.get()).orElseThrow();
    }

    /** {@code MPI_Iprobe}. */
    public Optional<NativeStatus> iprobe(int source, int tag) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment flag = arena.allocate(JAVA_INT);
            MemorySegment status = arena.allocate(Abi.STATUS_BYTES, Long.BYTES);
            library.call(
                    "MPI_Iprobe", rankInC(source, true), tagInC(tag, true), handle(), flag.address(), status.address());
            if (flag.get(JAVA_INT, 0) != 0) {
                return Optional.of(NativeStatus.of(library, status));
            }
        }
        OpenRuntimes.progress();
        return Optional.empty();
    }

    /** Returns the nonblocking forms of the collectives, such as {@code MPI_Iallreduce}. */
    public NativeCollectives<NativeRequest> nonblocking() {
        return new Nonblocking(this);
    }

    /** {@code MPI_Comm_split}: returns the communicator of the ranks with this color, which is not negative. */
    public NativeComm split(int color, int key) {
        if (color < 0) {
            throw new MpiException(MpiException.Reason.COUNT, "color is " + color + " but must not be negative");
        }
        return new NativeComm(mpi, mpi.process.block(() -> library.get("MPI_Comm_split", handle(), color, key)));
    }

    /** {@code MPI_Comm_dup}. */
    public NativeComm dup() {
        return new NativeComm(mpi, mpi.process.block(() -> library.get("MPI_Comm_dup", handle())));
    }

    /** Makes a jmpi job of this communicator's ranks, which must all call it. Each keeps its rank in the new world. */
    public Mpi join() {
        return join(ThreadLevel.FUNNELED);
    }

    /** As {@link #join()}, at the given level. */
    public Mpi join(ThreadLevel level) {
        return Mpi.join(rank, size, level, new Members());
    }

    /** {@code MPI_Comm_free}. It does nothing to the world, and nothing the second time. */
    @Override
    public void close() {
        if (handle != mpi.process.world && mpi.isOpen() && !isFreed.getAndSet(true)) {
            library.free("MPI_Comm_free", handle);
        }
    }

    @Override
    public String toString() {
        return "NativeComm[rank " + rank + " of " + size + "]";
    }

    @Override
    NativeStatus run(String name, Function<Staging, Call> description) {
        try (Staging staging = new Staging()) {
            Call call = description.apply(staging);
            long[] arguments = concat(call.arguments(), handle());
            library.check(
                    "MPI_" + name,
                    mpi.process.block(() -> library.function("MPI_" + name).callWith(arguments)));
            call.copyBack().run();
            return NativeStatus.EMPTY;
        }
    }

    NativeRequest start(String function, Function<Staging, Call> description) {
        return withStaging(staging -> {
            Call call = description.apply(staging);
            return new NativeRequest(mpi, staging, library.get(function, concat(call.arguments(), handle())), _ -> {
                call.copyBack().run();
                return NativeStatus.EMPTY;
            });
        });
    }

    private NativeRequest startSend(String function, Buf buffer, int dest, int tag) {
        return start(function, staging -> {
            Staging.Copy copy = staging.in(buffer);
            return new Call(
                    () -> {}, copy.address(), copy.count(), typeOf(copy), rankInC(dest, false), tagInC(tag, false));
        });
    }

    private static NativeRequest withStaging(Function<Staging, NativeRequest> starter) {
        Staging staging = new Staging();
        try {
            return starter.apply(staging);
        } catch (RuntimeException e) {
            staging.close();
            throw e;
        }
    }

    private long rankInC(int peer, boolean isSource) {
        if (peer == Comm.NULL_RANK || (isSource && peer == Comm.ANY_SOURCE)) {
            return library.valueOf(peer == Comm.NULL_RANK ? Constant.PROC_NULL : Constant.ANY_SOURCE);
        }
        if (peer < 0 || peer >= size) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    (isSource ? "source" : "dest") + " is " + peer + " but must be from 0 to " + (size - 1));
        }
        return peer;
    }

    private long tagInC(int tag, boolean mayBeAny) {
        if (mayBeAny && tag == Comm.ANY_TAG) {
            return library.valueOf(Constant.ANY_TAG);
        }
        if (tag < 0) {
            throw new MpiException(MpiException.Reason.TAG, "tag is " + tag + " but must not be negative");
        }
        return tag;
    }
}
