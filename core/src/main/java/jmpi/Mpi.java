package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicBoolean;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.reduce.Operation;
import jmpi.internal.reduce.ReduceOp;
import jmpi.internal.registration.ExplicitRegistration;
import jmpi.internal.rma.WindowRegistry;
import jmpi.internal.runtime.CallGuard;
import jmpi.internal.runtime.RankRuntime;
import jmpi.internal.runtime.Startup;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in a job.
 *
 * <pre>{@code
 * try (Mpi mpi = Mpi.init()) {
 *     double total = mpi.world().allReduce(partialSum(), Op.SUM);
 * }
 * }</pre>
 *
 * <p>Unless a higher {@link ThreadLevel} is asked for, only the thread that called {@link #init} may communicate,
 * allocate or close. An interrupt neither ends a blocking call nor is cleared by it;
 * {@link Request#waitFor(java.time.Duration)} gives a wait that ends.
 */
public final class Mpi implements AutoCloseable {
    /** Set while the process has a runtime from {@link #init}, and for good if a launcher started it. */
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private final RankRuntime runtime;
    private final ThreadLevel level;
    private final Comm world;
    private final Comm self;
    private @Nullable WindowRegistry windows;

    Mpi(RankRuntime runtime, ThreadLevel level) {
        this.runtime = runtime;
        this.level = level;
        CallGuard guard = new CallGuard(runtime, new ErrorHandlerBinding(this, ErrorHandler.THROW));
        this.world = new Comm(this, CommImpl.world(guard));
        this.self = new Comm(this, CommImpl.self(guard.child()));
    }
    /**
     * {@code MPI_Init}: joins the job, waiting for its other ranks. A program that no launcher started is a job of one
     * rank. Such a program can call this again after {@link #close}; a launched process joins only once.
     *
     * <p>Unless the program has set a {@linkplain Thread#setDefaultUncaughtExceptionHandler default handler}, an
     * uncaught exception in any thread now ends the whole job.
     */
    public static Mpi init() {
        return init(ThreadLevel.FUNNELED);
    }

    /**
     * {@code MPI_Init_thread}: as {@link #init()}, at the given level, which is always provided. Ranks may ask for
     * different ones.
     */
    public static Mpi init(ThreadLevel level) {
        requireNonNull(level, "level");
        if (STARTED.getAndSet(true)) {
            throw new MpiException(
                    MpiException.Reason.STATE, "Mpi.init was already called; a process joins its job once");
        }
        return new Mpi(
                Startup.joinJob(level.compareTo(ThreadLevel.SERIALIZED) >= 0, level == ThreadLevel.MULTIPLE), level);
    }

    /** {@code MPI_Query_thread}: returns the level that was asked for. */
    public ThreadLevel threadLevel() {
        return level;
    }

    /** {@code MPI_Is_thread_main}: tells whether the calling thread is the one that called {@link #init}. */
    public boolean isMainThread() {
        return runtime.owner.equals(Thread.currentThread());
    }

    /** {@code MPI_Get_processor_name}: returns the name of this rank's host. */
    public String hostName() {
        return runtime.transports.processes().hostName(runtime.rank);
    }

    /**
     * Returns the world ranks of each program on {@code jmpirun}'s command line. Under other launchers there is one.
     */
    public Blocks programs() {
        String counts = System.getenv().getOrDefault(Launcher.PROGRAMS_VARIABLE, "");
        String[] words = counts.matches("[0-9]{1,9}(,[0-9]{1,9})++") ? counts.split(",", 0) : new String[0];
        long[] ranks = new long[words.length];
        for (int program = 0; program < words.length; program++) {
            ranks[program] = Long.parseLong(words[program]);
        }
        Blocks told = Blocks.of(ranks);
        // A process that a rank starts inherits the variable.
        return told.total() == runtime.size ? told : Blocks.of(runtime.size);
    }

    /** {@code MPI_COMM_WORLD}: returns the communicator of all the job's ranks. */
    public Comm world() {
        return world;
    }

    /** {@code MPI_COMM_SELF}: returns the communicator of this rank alone. */
    public Comm self() {
        return self;
    }

    /**
     * {@code MPI_Alloc_mem}: allocates zeroed memory of the fastest kind. It counts against {@code JMPI_MAX_SHARED},
     * not {@code -Xmx}.
     */
    public SharedBuf allocate(Type type, long count) {
        return self.guard.call(() -> SharedBuf.allocate(runtime, type, count));
    }

    /**
     * Lets the network move a buffer without copying it, until the result is closed. It matters for memory from an
     * {@code Arena} that can be closed, or from C, which is otherwise copied; allocated and direct buffers are
     * registered when first sent. The pages are registered now and kept from eviction, as far as half of
     * {@code JMPI_MAX_PINNED} goes.
     *
     * @param buffer writable native memory in native byte order, and no mapped file
     */
    public RegisteredBuf register(Buf buffer) {
        return self.guard.call(() -> reserve(buffer.descriptor));
    }

    /** Returns this rank's transports and the present values of its counters. */
    public Statistics statistics() {
        return self.guard.call(
                () -> new Statistics(runtime.transports.transports(), runtime.transports.readCounters()));
    }

    /**
     * {@code MPI_Reduce_local}: replaces each element of {@code inOut} by the same element of {@code in} combined with
     * it, in that order.
     */
    public void reduceLocal(Buf in, Buf inOut, Op op) {
        long effects = runtime.enter();
        try {
            combine(in.descriptor, inOut.descriptor, op.impl);
        } catch (Throwable e) {
            self.guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.leave();
        }
    }

    /**
     * {@code MPI_Abort}: ends every rank of the job at once, and never returns. Any thread may call it.
     *
     * @param status the job's exit status, from 1 to 255; any other value counts as 1
     * @param reason what the launcher tells the user
     */
    public void abort(int status, String reason) {
        runtime.abort(status, "aborted the job: " + reason);
    }

    /**
     * {@code MPI_Finalize}: leaves the job; complete all requests first. It waits for no other rank: buffered and
     * released sends go on, and the JVM's exit waits for them. Buffers stay readable. Closing again does nothing. A
     * rank that exits without closing fails the job.
     */
    @Override
    public void close() {
        runtime.ifOpen(new Finalization());
    }

    WindowRegistry windows() {
        if (windows == null) {
            windows = new WindowRegistry(runtime);
        }
        return windows;
    }

    private RegisteredBuf reserve(BufferDescriptor buffer) {
        buffer.checkWritable("buffer");
        if (!(buffer.memory instanceof ContiguousMemory flat && flat.isRegistrable())) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    "buffer must be native memory in native byte order; an array or a mapped file cannot be registered");
        }
        return new RegisteredBuf(
                runtime,
                new ExplicitRegistration(runtime.transports.cache(), flat, buffer.offset, buffer.bytes),
                buffer);
    }

    private void combine(BufferDescriptor in, BufferDescriptor inOut, ReduceOp op) {
        in.checkReadable("in");
        inOut.checkWritable("inOut");
        Operation operation = op.on(in, inOut);
        inOut.checkHolds("inOut", in, 1);
        in.checkSameOrApart("in", inOut, "inOut");
        runtime.reducer.reduce(
                operation,
                in.element,
                in.memory,
                in.offset,
                inOut.memory,
                inOut.offset,
                inOut.memory,
                inOut.offset,
                in.bytes);
    }

    /** No lambda, which would cost a short job more than the rest of closing. */
    private final class Finalization implements Runnable {
        @Override
        public void run() {
            try {
                self.impl.attributes.deleteAll(self.impl);
                world.impl.attributes.deleteAll(world.impl);
                runtime.detachedSends.flushConfined();
            } finally {
                if (windows != null) {
                    windows.keepOpenWindowsMapped(runtime.transports.resources());
                }
                runtime.close();
                if (!runtime.isLaunched()) {
                    STARTED.set(false);
                }
            }
        }
    }
}
