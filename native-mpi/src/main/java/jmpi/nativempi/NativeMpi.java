package jmpi.nativempi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import jmpi.Attribute;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.internal.startup.runtime.Startup;
import jmpi.nativempi.library.Constant;
import jmpi.nativempi.library.MpiLibrary;
import jmpi.nativempi.library.MpiProcess;
import org.jspecify.annotations.Nullable;

/**
 * This process's C MPI.
 *
 * <pre>{@code
 * try (NativeMpi c = NativeMpi.init();
 *         Mpi mpi = Mpi.init()) {
 *     long comm = c.handle(mpi.world()); // an MPI_Comm, for a C library
 * }
 * }</pre>
 *
 * <p>The C MPI's own launcher must start the job. Any thread may make these calls, unless the program has called
 * {@code MPI_Init} itself and has asked for less than {@code MPI_THREAD_MULTIPLE}.
 */
public final class NativeMpi implements AutoCloseable {
    /** The C communicator of a jmpi one. */
    private record Handle(MpiProcess process, long comm) {}

    private static final Attribute<Handle> HANDLE =
            Attribute.create((_, _) -> Optional.empty(), (_, handle) -> handle.process.freeCommunicator(handle.comm));

    /** {@code MPI_Comm_create_group} needs different tags for the calls that a process makes at the same time. */
    private static final Set<Integer> TAGS_IN_USE = ConcurrentHashMap.newKeySet();

    /** Every MPI allows so many tags. */
    private static final int TAGS = 1 << 15;

    final MpiProcess process;
    final MpiLibrary library;
    private final AtomicBoolean isClosed = new AtomicBoolean();
    private @Nullable NativeComm world;

    private NativeMpi(MpiProcess process) {
        this.process = process;
        this.library = process.library;
    }

    /**
     * Loads the library that {@code JMPI_MPI_LIBRARY} names, or else that of the launcher, and calls
     * {@code MPI_Init_thread} unless the library is already initialised. An uncaught exception in any thread now ends
     * the whole job, unless the program has set a default handler.
     *
     * @throws MpiException if there is no library that jmpi knows, or it would not find the job's other ranks
     */
    public static NativeMpi init() {
        try {
            return new NativeMpi(MpiProcess.acquire(Startup.readSettings()));
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot start the C MPI: " + e.getMessage(), e);
        }
    }

    /** {@code MPI_Get_library_version}: returns the library's name and version. */
    public String version() {
        return library.version;
    }

    /**
     * {@code MPI_COMM_WORLD}: returns the communicator of all ranks, in whatever language. Its error handler becomes
     * {@code MPI_ERRORS_RETURN}, so that failures can be thrown.
     */
    public synchronized NativeComm world() {
        checkOpen();
        if (world == null) {
            library.call("MPI_Comm_set_errhandler", process.world, library.valueOf(Constant.ERRORS_RETURN));
            world = new NativeComm(this, process.world);
        }
        return world;
    }

    /**
     * Returns an {@code MPI_Comm} with the same ranks as {@code comm}. All those ranks make the first call together,
     * and later calls return the same handle. The handle is freed with {@code comm}, and its errors are fatal, as C
     * code expects.
     *
     * <p>Declare the C function's parameter as {@code JAVA_LONG}. That also suits a library whose handles are
     * {@code int}s.
     */
    public long handle(Comm comm) {
        checkOpen();
        Handle handle = comm.attribute(HANDLE).orElse(null);
        if (handle == null) {
            handle = new Handle(process, create(comm));
            comm.setAttribute(HANDLE, handle);
        }
        return handle.comm;
    }

    /** {@code MPI_Comm_c2f}: as {@link #handle}, in the form that Fortran and mpi4py's {@code Comm.f2py} take. */
    public int fortranHandle(Comm comm) {
        return library.fortranHandleOf(handle(comm));
    }

    /** Returns {@code MPI_INFO_NULL}, which many C functions take beside a communicator. */
    public long nullInfo() {
        return library.valueOf(Constant.INFO_NULL);
    }

    /** {@code MPI_Abort}: ends the whole job at once, with a status from 1 to 255. */
    public void abort(int status, String reason) {
        process.abort(status >= 1 && status <= 255 ? status : 1, "aborted the job: " + reason);
    }

    /**
     * Ends this use of the C MPI, without waiting. If jmpi called {@code MPI_Init}, it calls {@code MPI_Finalize} as
     * the JVM exits. Closing again does nothing.
     */
    @Override
    public void close() {
        if (!isClosed.getAndSet(true)) {
            process.release();
        }
    }

    boolean isOpen() {
        return !isClosed.get();
    }

    void checkOpen() {
        if (!isOpen()) {
            throw new MpiException(MpiException.Reason.STATE, "NativeMpi is closed");
        }
    }

    private long create(Comm comm) {
        int[] members = comm.allGather(process.rank());
        if (IntStream.of(members).distinct().count() < members.length
                || comm.allReduce(process.size(), Op.MIN) != comm.allReduce(process.size(), Op.MAX)) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "the communicator's ranks are not all different ranks of the C MPI's job; start each as a process, by that MPI's launcher");
        }
        int tag = reserveTag(comm);
        try (Arena arena = Arena.ofConfined()) {
            long all = library.get("MPI_Comm_group", process.world);
            long ranks = arena.allocateFrom(JAVA_INT, members).address();
            long group = library.get("MPI_Group_incl", all, members.length, ranks);
            long created = library.get("MPI_Comm_create_group", process.world, group, tag);
            library.free("MPI_Group_free", group);
            library.free("MPI_Group_free", all);
            library.call("MPI_Comm_set_errhandler", created, library.valueOf(Constant.ERRORS_ARE_FATAL));
            return created;
        } finally {
            TAGS_IN_USE.remove(tag);
        }
    }

    /** Collectively finds a tag that no member is using. It is random, so that two calls do not collide for ever. */
    private static int reserveTag(Comm comm) {
        while (true) {
            int tag = comm.bcast(ThreadLocalRandom.current().nextInt(TAGS), 0);
            boolean isReserved = TAGS_IN_USE.add(tag);
            if (comm.allReduce(isReserved, Op.LAND)) {
                return tag;
            }
            if (isReserved) {
                TAGS_IN_USE.remove(tag);
            }
        }
    }
}
