package jmpi.nativempi.job;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.stream.IntStream;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.startup.join.AllGatherLauncher;
import jmpi.internal.startup.join.Exchange;
import jmpi.internal.startup.pmi.ForeignRanks;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.pmi.Programs;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.TransportOptions;
import jmpi.nativempi.library.Constant;
import jmpi.nativempi.library.MpiLibrary;
import jmpi.nativempi.library.MpiProcess;

/** Starts and ends a jmpi job through a duplicate of a C MPI's communicator, in place of talking to the launcher. */
public final class MpiLauncher implements Launcher, Exchange {
    private final MpiProcess process;
    private final MpiLibrary library;
    private final boolean isWorld;
    private final int rank;
    private final int size;
    private final long comm;
    private final AllGatherLauncher store;
    private long[] programSizes;
    private boolean hasTransport;

    /** Duplicates the communicator {@code members}, all of whose ranks must call this constructor. */
    public MpiLauncher(MpiProcess process, long members) throws IOException {
        this.process = process;
        this.library = process.library;
        this.isWorld = members == process.world;
        this.rank = (int) library.get("MPI_Comm_rank", members);
        this.size = (int) library.get("MPI_Comm_size", members);
        process.retain();
        this.comm = duplicate(members);
        library.call("MPI_Comm_set_errhandler", comm, library.valueOf(Constant.ERRORS_RETURN));
        this.store = new AllGatherLauncher(rank, size, this);
        this.programSizes = new long[] {size};
        if (isWorld) {
            Programs.publish(this, library.worldAttribute(Constant.APPNUM).orElse(0));
        }
    }

    @Override
    public String[] allGather(String text) {
        return allGather(process, comm, text);
    }

    /** Returns the texts of all of a communicator's ranks. */
    public static String[] allGather(MpiProcess process, long comm, String text) {
        MpiLibrary library = process.library;
        int size = (int) library.get("MPI_Comm_size", comm);
        byte[] own = text.getBytes(UTF_8);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment longest = arena.allocateFrom(JAVA_INT, own.length + 1);
            long inPlace = library.valueOf(Constant.IN_PLACE);
            long intType = library.valueOf(Constant.INT);
            process.await(process.start(
                    "MPI_Iallreduce", inPlace, longest.address(), 1, intType, library.valueOf(Constant.MAX), comm));
            long stride = longest.get(JAVA_INT, 0);
            MemorySegment all = arena.allocate(stride * size);
            all.setString(library.get("MPI_Comm_rank", comm) * stride, text);
            long byteType = library.valueOf(Constant.BYTE);
            process.await(process.start("MPI_Iallgather", inPlace, 0, byteType, all.address(), stride, byteType, comm));
            return IntStream.range(0, size)
                    .mapToObj(member -> all.getString(member * stride))
                    .toArray(String[]::new);
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isLaunched() {
        return process.isLaunched();
    }

    @Override
    public boolean exitsAlone() {
        return false;
    }

    @Override
    public boolean hasDied(int other) {
        return false;
    }

    @Override
    public boolean reportsDeaths() {
        return false;
    }

    @Override
    public void publish(String key, String value) {
        store.publish(key, value);
    }

    @Override
    public void barrier() throws IOException {
        store.barrier();
    }

    @Override
    public String lookUp(int owner, String key) throws IOException {
        return store.lookUp(owner, key);
    }

    @Override
    public void onStarted() throws IOException {
        if (isWorld) {
            programSizes = Programs.countRanks(this);
        }
    }

    @Override
    public long[] programSizes() {
        return programSizes;
    }

    @Override
    public int universeSize() {
        return Math.max(size, library.worldAttribute(Constant.UNIVERSE_SIZE).orElse(0));
    }

    @Override
    public NetworkTransport.Provider network() {
        return new NetworkTransport.Provider() {
            @Override
            public String name() {
                return "mpi";
            }

            @Override
            public NetworkTransport open(
                    Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
                    throws IOException {
                if (!process.allowsThreads) {
                    throw new IOException(
                            library
                                    + " can carry jmpi's messages only at MPI_THREAD_MULTIPLE; ask MPI_Init_thread for that, or let jmpi start the C MPI");
                }
                hasTransport = true;
                return new MpiTransport(process, comm, size, resources);
            }
        };
    }

    @Override
    public void finish() {
        if (!hasTransport) {
            library.free("MPI_Comm_free", comm);
        }
        process.release();
    }

    @Override
    public void beforeAbort(Runnable action) {
        process.beforeAbort(action);
    }

    @Override
    public void abort(int status, String cause) {
        process.abort(status, cause);
    }

    /**
     * Duplicates a communicator by {@code MPI_Comm_idup}. The blocking form could wrongly match a collective that a
     * rank in another language is making.
     */
    private long duplicate(long members) {
        Optional<Thread> watcher = isWorld ? Optional.of(ForeignRanks.watch(process)) : Optional.empty();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            process.await(process.start("MPI_Comm_idup", members, result.address()));
            return result.get(JAVA_LONG, 0);
        } finally {
            watcher.ifPresent(Thread::interrupt);
        }
    }
}
