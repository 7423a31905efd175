package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicBoolean;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.pinning.Reservation;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.reduce.Operation;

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
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private final Session session;
    private final Comm world;
    private final Comm self;

    Mpi(Session session) {
        this.session = session;
        this.world = Comm.world(session);
        this.self = Comm.self(session);
        session.mpi = this;
    }

    /**
     * Joins the job, waiting for its other ranks. A program that no launcher started is a job of one rank. A process
     * can join only once.
     *
     * <p>Unless the program has set a {@linkplain Thread#setDefaultUncaughtExceptionHandler default handler}, an
     * uncaught exception in any thread now ends the whole job.
     */
    public static Mpi init() {
        return init(ThreadLevel.FUNNELED);
    }

    /** As {@link #init()}, at the given level, which is always provided. Ranks may ask for different ones. */
    public static Mpi init(ThreadLevel level) {
        requireNonNull(level, "level");
        if (STARTED.getAndSet(true)) {
            throw new MpiException(
                    MpiException.Reason.STATE, "Mpi.init was already called; a process joins its job once");
        }
        return new Mpi(Startup.joinJob(level));
    }

    /** Returns the level that was asked for. */
    public ThreadLevel threadLevel() {
        return session.level;
    }

    /** Tells whether the calling thread is the one that called {@link #init}. */
    public boolean isMainThread() {
        return session.owner.equals(Thread.currentThread());
    }

    /** Returns the name of this rank's host. */
    public String hostName() {
        return session.links.placement().hostName(session.rank);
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
        return told.total() == session.size ? told : Blocks.of(session.size);
    }

    /** Returns the communicator of all the job's ranks. */
    public Comm world() {
        return world;
    }

    /** Returns the communicator of this rank alone. */
    public Comm self() {
        return self;
    }

    /** Allocates zeroed memory of the fastest kind. It counts against {@code JMPI_MAX_SHARED}, not {@code -Xmx}. */
    public SharedBuf allocate(Type type, long count) {
        return self.gate.call(() -> SharedBuf.allocate(session, type, count));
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
        return self.gate.call(() -> reserve(buffer));
    }

    private RegisteredBuf reserve(Buf buffer) {
        buffer.checkWritable("buffer");
        if (!(buffer.memory instanceof FlatMemory flat && flat.isRegistrable())) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    "buffer must be native memory in native byte order; an array or a mapped file cannot be registered");
        }
        return new RegisteredBuf(
                session, new Reservation(session.links.cache(), flat, buffer.offset, buffer.bytes), buffer);
    }

    /** Returns this rank's transports and the present values of its counters. */
    public Statistics statistics() {
        return self.gate.call(session::statistics);
    }

    /** Replaces each element of {@code inOut} by the same element of {@code in} combined with it, in that order. */
    public void reduceLocal(Buf in, Buf inOut, Op op) {
        long effects = session.enter();
        try {
            combine(in, inOut, op);
        } catch (Throwable e) {
            self.gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    private void combine(Buf in, Buf inOut, Op op) {
        in.checkReadable("in");
        inOut.checkWritable("inOut");
        Operation operation = op.on(in, inOut);
        inOut.checkHolds("inOut", in, 1);
        in.checkSameOrApart("in", inOut, "inOut");
        session.reducer.reduce(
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

    /**
     * Ends every rank of the job at once, and never returns. Any thread may call it.
     *
     * @param status the job's exit status, from 1 to 255; any other value counts as 1
     * @param reason what the launcher tells the user
     */
    public void abort(int status, String reason) {
        session.abort(status, "aborted the job: " + reason);
    }

    /**
     * Leaves the job; complete all requests first. It waits for no other rank: buffered and released sends go on, and
     * the JVM's exit waits for them. Buffers stay readable. Closing again does nothing. A rank that exits without
     * closing fails the job.
     */
    @Override
    public void close() {
        session.ifOpen(new Leaving());
    }

    /** No lambda, which would cost a short job more than the rest of closing. */
    private final class Leaving implements Runnable {
        @Override
        public void run() {
            try {
                self.deleteAttributes();
                world.deleteAttributes();
                session.unattended.flushConfined();
            } finally {
                session.close();
            }
        }
    }
}
