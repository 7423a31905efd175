package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.ThreadLevel;
import jmpi.Type;
import org.jspecify.annotations.Nullable;

/** The process's one {@link Mpi}, from {@code Init} to {@code Finalize}. */
final class Job {
    /** What {@code jmpirun --mpj} gives as the third argument. */
    private static final String DEVICE = "jmpi";

    private static final int MPJ_ARGUMENTS = 3;
    /** Open MPI's own way to choose the level of a plain {@code Init}. */
    private static final String LEVEL_VARIABLE = "OMPI_MPI_THREAD_LEVEL";

    private static final AtomicBoolean HAS_ADVISED = new AtomicBoolean();

    private static volatile @Nullable Mpi joined;
    private static volatile boolean finalized;

    private Job() {}

    static synchronized void join(Supplier<Mpi> source) {
        if (joined != null) {
            throw new MPIException("MPI is already initialized");
        }
        Mpi job;
        try {
            job = source.get();
        } catch (MpiException e) {
            throw MPIException.of(e);
        }
        MPI.COMM_WORLD.bind(job.world());
        MPI.COMM_SELF.bind(job.self());
        MPI.INFO_ENV.fill(Environment.describe(job));
        joined = job;
    }

    /**
     * Returns the level of a plain {@code Init}. MPJ Express lets any thread call. Open MPI does not, and its programs
     * should not pay for a lock.
     */
    static int defaultLevel(String @Nullable [] args) {
        String asked = System.getenv(LEVEL_VARIABLE);
        if (asked == null) {
            return startsAsMpj(args) ? MPI.THREAD_MULTIPLE : MPI.THREAD_FUNNELED;
        }
        if (!asked.matches("[0-3]")) {
            throw new MPIException(MPI.ERR_ARG, LEVEL_VARIABLE + " is '" + asked + "' but must be from 0 to 3");
        }
        return Integer.parseInt(asked);
    }

    /**
     * Adds how to let the calling thread in, if it is one that may not call. Such threads often swallow their
     * exceptions, and the job then hangs, so the first is printed too.
     */
    static String withAdviceOnThreads(String failure) {
        if (!(running() instanceof Mpi job)
                || job.threadLevel().compareTo(ThreadLevel.SERIALIZED) >= 0
                || job.isMainThread()) {
            return failure;
        }
        String advised = failure + ". In package mpi, call MPI.InitThread, or start jmpirun with --mpj or with -x "
                + LEVEL_VARIABLE + "=3";
        if (!HAS_ADVISED.getAndSet(true)) {
            System.err.println("jmpi: rank " + job.world().rank() + " refused a call from thread \""
                    + Thread.currentThread().getName() + "\": " + advised);
        }
        return advised;
    }

    /** Joins at one of the {@code THREAD_} levels, and returns the arguments that are the program's own. */
    static String[] join(int level, String @Nullable [] given) {
        if (level < MPI.THREAD_SINGLE || level > MPI.THREAD_MULTIPLE) {
            throw new MPIException(MPI.ERR_ARG, "the thread level is " + level + ", which is no MPI.THREAD_ constant");
        }
        join(() -> Mpi.init(ThreadLevel.values()[level]));
        String[] args = given == null ? new String[0] : given;
        return startsAsMpj(args) ? Arrays.copyOfRange(args, MPJ_ARGUMENTS, args.length) : args;
    }

    static void leave() {
        Mpi job = current();
        try {
            awaitPeers(job);
            finalized = true;
            job.close();
        } catch (MpiException e) {
            throw MPIException.of(e);
        }
    }

    static boolean wasJoined() {
        return joined != null;
    }

    static boolean isFinalized() {
        return finalized;
    }

    static @Nullable Mpi running() {
        return finalized ? null : joined;
    }

    static Mpi current() {
        if (running() instanceof Mpi job) {
            return job;
        }
        throw new MPIException(finalized ? "MPI is finalized" : "MPI is not initialized; call MPI.Init first");
    }

    /** Returns memory from the shared heap if this thread can have some now, and otherwise from the JVM. */
    static ByteBuffer allocate(int capacity, int elementBytes) {
        long bytes = (long) capacity * elementBytes;
        if (bytes < 0 || bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "capacity is " + capacity + " but must be from 0 to " + Integer.MAX_VALUE / elementBytes);
        }
        try {
            if (running() instanceof Mpi job) {
                return job.allocate(Type.BYTE, bytes).asByteBuffer();
            }
        } catch (MpiException e) {
            if (e.reason() != MpiException.Reason.NO_MEMORY && e.reason() != MpiException.Reason.STATE) {
                throw MPIException.of(e);
            }
        }
        return ByteBuffer.allocateDirect((int) bytes).order(ByteOrder.nativeOrder());
    }

    private static boolean startsAsMpj(String @Nullable [] args) {
        return args != null
                && args.length >= MPJ_ARGUMENTS
                && DEVICE.equals(args[2])
                && (args[0] + " " + args[1]).matches("[0-9]+ [0-9]+");
    }

    /** Programs count on their peers being there until all have finished. */
    private static void awaitPeers(Mpi job) {
        try {
            job.world().barrier();
        } catch (MpiException e) {
            // A rank that closed its Mpi instead has left without waiting, and after a death no barrier can succeed.
            if (!Set.of(
                            MpiException.Reason.UNREACHABLE,
                            MpiException.Reason.PROCESS_FAILED,
                            MpiException.Reason.REVOKED)
                    .contains(e.reason())) {
                throw e;
            }
        }
    }
}
