package jmpi.nativempi.library;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import jmpi.ffi.LoadedMpi;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedLibrary;
import jmpi.ffi.SignalHandlers;
import jmpi.internal.startup.pmi.JobAbort;
import jmpi.internal.startup.pmi.OtherLaunchers;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.pmi.RankAncestry;
import jmpi.internal.startup.pmi.Supervisor;
import jmpi.internal.startup.runtime.NativeMpiChoice;
import jmpi.internal.startup.runtime.OpenRuntimes;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.transport.spi.ForeignProgress;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in the job of its C MPI, which all its users share.
 *
 * <p>{@code MPI_Finalize} waits for the other ranks. So it runs only as the JVM exits, and only if every user has
 * closed. An exception that unwinds the program thus reaches its handler and ends the job, where it would otherwise
 * hang.
 */
public final class MpiProcess implements Supervisor {
    /**
     * How long a rank that waits in jmpi may go without polling the C MPI, while the program has requests under way
     * there. With no such requests, {@link #IDLE_POLL_NS} applies.
     */
    private static final long BUSY_POLL_NS = 20_000;

    private static final long IDLE_POLL_NS = 1_000_000;

    /** A wait yields its core after this many polls, since it may not have one to itself. */
    private static final int POLLS_BEFORE_YIELDING = 32;

    private static final int POLLS_BEFORE_SLEEPING = 4096;

    /** The tag that {@link #poll} probes for. It is the largest tag that every MPI allows. */
    private static final int UNLIKELY_TAG = 32_767;

    private static final ExecutorService BLOCKING_CALLS = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("jmpi-native-call").daemon().factory());

    private static @Nullable MpiProcess instance;

    public final MpiLibrary library;
    public final long world;

    /** Whether jmpi has called {@code MPI_Init}, and so is the one to call {@code MPI_Finalize}. */
    public final boolean isOwner;

    public final boolean allowsThreads;

    /** How many of the program's requests are under way. */
    public final AtomicInteger requests = new AtomicInteger();

    private final int rank;
    private final int size;
    private final Thread mainThread = Thread.currentThread();
    private final long probeFlag = RawMemory.allocate(Arena.global(), Integer.BYTES);
    private volatile @Nullable Runnable beforeAbort;
    private int users;
    private boolean isExiting;

    private MpiProcess(MpiLibrary library, Map<String, String> environment) throws IOException {
        this.library = library;
        this.world = library.valueOf(Constant.COMM_WORLD);
        this.isOwner = !LoadedMpi.says(library.file, "MPI_Initialized");
        if (isOwner) {
            try (SignalHandlers _ = new SignalHandlers()) {
                var _ = library.get("MPI_Init_thread", 0, 0, library.valueOf(Constant.THREAD_MULTIPLE));
            }
            Runtime.getRuntime().addShutdownHook(new Thread(this::onExit, "jmpi-finalize"));
        }
        this.allowsThreads = library.get("MPI_Query_thread") == library.valueOf(Constant.THREAD_MULTIPLE);
        this.rank = (int) library.get("MPI_Comm_rank", world);
        this.size = (int) library.get("MPI_Comm_size", world);
        if (size == 1 && OtherLaunchers.numberingIn(environment) instanceof OtherLaunchers.Numbering numbering) {
            throw new IOException(library + " sees one rank, though " + numbering.size() + " is "
                    + environment.get(numbering.size())
                    + ". Start the job by that MPI's own launcher, or set JMPI_MPI_LIBRARY to the launcher's library");
        }
        if (isLaunched() && Thread.getDefaultUncaughtExceptionHandler() == null) {
            Thread.setDefaultUncaughtExceptionHandler(new JobAbort(this));
        }
    }

    /** Initialises the C MPI if nobody has, and adds a user, who must {@link #release} it once. */
    public static synchronized MpiProcess acquire(Settings settings) throws IOException {
        if (LoadedMpi.find() instanceof SharedLibrary loaded && LoadedMpi.says(loaded, "MPI_Finalized")) {
            throw new IOException("MPI_Finalize has been called, and a process can start its C MPI only once");
        }
        if (instance == null) {
            Map<String, String> environment = System.getenv();
            refuseIfUnreachable(environment);
            MpiLibrary library = MpiLibrary.load(settings.mpiLibrary());
            if (RankAncestry.isRank()
                    && environment.containsKey("PMIX_RANK")
                    && !library.version.startsWith("Open MPI v4")
                    && !LoadedMpi.isInitialized()) {
                throw new IOException(
                        library
                                + " cannot start once Mpi.init has connected to PMIx; call NativeMpi.init before that, or set JMPI_MPI_LIBRARY");
            }
            RankAncestry.markAsRank();
            instance = new MpiProcess(library, environment);
        }
        instance.retain();
        return instance;
    }

    public synchronized void retain() {
        users++;
        ForeignProgress.setPoller(this::poll);
    }

    public synchronized void release() {
        if (--users == 0) {
            ForeignProgress.setPoller(null);
            finalizeIfDue();
        }
    }

    /** {@code MPI_Comm_free}, unless {@code MPI_Finalize} has already ended all communicators. */
    public synchronized void freeCommunicator(long comm) {
        if (!LoadedMpi.says(library.file, "MPI_Finalized")) {
            library.free("MPI_Comm_free", comm);
        }
    }

    /** Polls until a condition holds. Meanwhile jmpi's transfers go on. */
    public void await(BooleanSupplier isDone) {
        for (long polls = 1; !isDone.getAsBoolean(); polls++) {
            OpenRuntimes.progress();
            if (polls > POLLS_BEFORE_SLEEPING && polls % POLLS_BEFORE_YIELDING == 0) {
                LockSupport.parkNanos(BUSY_POLL_NS);
            } else if (polls > POLLS_BEFORE_YIELDING) {
                Thread.yield();
            }
        }
    }

    /**
     * Makes a call that blocks in the C MPI. If this process has open jmpi ranks and the C MPI allows threads, a helper
     * thread makes the call while this thread advances jmpi's transfers. A nonblocking collective would not do, since
     * it does not match the other ranks' blocking ones.
     */
    public long block(LongSupplier call) {
        if (!allowsThreads || OpenRuntimes.isEmpty()) {
            return call.getAsLong();
        }
        Future<Long> result = BLOCKING_CALLS.submit(call::getAsLong);
        await(result::isDone);
        if (result.state() == Future.State.SUCCESS) {
            return result.resultNow();
        }
        if (result.exceptionNow() instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) result.exceptionNow();
    }

    /**
     * Starts a nonblocking call for jmpi's own use, and returns a test of whether the call is complete. The caller
     * leaves out the last argument, the {@code MPI_Request}.
     */
    public BooleanSupplier start(String function, long... arguments) {
        MemorySegment request = Arena.ofAuto().allocateFrom(JAVA_LONG, library.get(function, arguments));
        return () -> test(request, MemorySegment.ofAddress(library.valueOf(Constant.STATUS_IGNORE)));
    }

    /** {@code MPI_Test}. */
    public boolean test(MemorySegment request, MemorySegment status) {
        try (Arena arena = Arena.ofConfined()) {
            long flag = arena.allocate(JAVA_INT).address();
            library.call("MPI_Test", request.address(), flag, status.address());
            return RawMemory.getInt(flag) != 0;
        } finally {
            Reference.reachabilityFence(request);
            Reference.reachabilityFence(status);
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
        return size > 1 || OtherLaunchers.hasStarted(System.getenv());
    }

    @Override
    public void finish() {
        release();
    }

    @Override
    public void beforeAbort(Runnable action) {
        beforeAbort = action;
    }

    @Override
    public void abort(int status, String cause) {
        if (beforeAbort instanceof Runnable action) {
            action.run();
        }
        JobAbort.print(rank, cause);
        library.function("MPI_Abort").call(world, status);
        Runtime.getRuntime().halt(status);
    }

    private static void refuseIfUnreachable(Map<String, String> environment) throws IOException {
        if (RankAncestry.isStartedByRank(environment)) {
            throw new IOException(
                    "a rank has started this process, whose C MPI would pass itself off as that rank; start it by mpiexec");
        }
        if (environment.containsKey(PmiLine.SOCKET_VARIABLE) && OtherLaunchers.numberingIn(environment) != null) {
            throw new IOException(NativeMpiChoice.NOT_UNDER_JMPIRUN);
        }
        if (RankAncestry.hasLeftJob() && !LoadedMpi.isInitialized()) {
            throw new IOException(
                    "Mpi.close has told the launcher that this rank is done; call NativeMpi.init before that");
        }
    }

    /** Advances the C MPI by a probe, which needs no request. Returns the nanoseconds until the next poll is due. */
    private long poll() {
        if (allowsThreads || Thread.currentThread().equals(mainThread)) {
            library.function("MPI_Iprobe")
                    .call(
                            library.valueOf(Constant.ANY_SOURCE),
                            UNLIKELY_TAG,
                            world,
                            probeFlag,
                            library.valueOf(Constant.STATUS_IGNORE),
                            0,
                            0);
        }
        return requests.get() > 0 ? BUSY_POLL_NS : IDLE_POLL_NS;
    }

    private synchronized void onExit() {
        isExiting = true;
        finalizeIfDue();
    }

    private void finalizeIfDue() {
        if (isExiting && users == 0 && !LoadedMpi.says(library.file, "MPI_Finalized")) {
            try (SignalHandlers _ = new SignalHandlers()) {
                library.call("MPI_Finalize");
            }
        }
    }
}
