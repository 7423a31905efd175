package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.reduce.Operation;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.GroupCommFactory;
import jmpi.internal.services.dynamic.Names;
import jmpi.internal.services.dynamic.ParentLink;
import jmpi.internal.services.dynamic.Ports;
import jmpi.internal.services.dynamic.Spawn;
import jmpi.internal.services.io.OpenFiles;
import jmpi.internal.services.report.Profiling;
import jmpi.internal.services.rma.WindowRegistry;
import jmpi.internal.services.threadjob.RankThread;
import jmpi.internal.services.threadjob.ThreadJob;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.pmi.NativeMpiStart;
import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.startup.runtime.Startup;
import jmpi.internal.transport.registration.ExplicitRegistration;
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

    /** What each rank of {@link #run} does. */
    @FunctionalInterface
    public interface Body {
        /** Runs on the rank's own thread. */
        void run(Mpi mpi) throws Throwable;
    }

    /** The program's own way to reach the other ranks of a job that is {@linkplain #join forming}. */
    @FunctionalInterface
    public interface AllGather {
        /**
         * Waits until every rank has made this call, and returns the texts of all, by rank. A text is one line of
         * ASCII.
         */
        String[] allGather(String text) throws Exception;
    }

    private final RankRuntime runtime;
    private final ThreadLevel level;
    private final Comm world;
    private final Comm self;
    private @Nullable WindowRegistry windows;
    private @Nullable OpenFiles files;
    private boolean permitsNextInit;
    private @Nullable InterComm parent;
    private final @Nullable Profiling profiling;
    private @Nullable Ports ports;
    private @Nullable Names names;

    Mpi(RankRuntime runtime, ThreadLevel level) {
        this.runtime = runtime;
        this.level = level;
        CallGuard guard = new CallGuard(runtime, new ErrorHandlerBinding(this, ErrorHandler.THROW));
        this.world = new Comm(this, CommImpl.world(guard));
        this.self = new Comm(this, CommImpl.self(guard.child()));
        this.parent = runtime.launcher.spawnNumber() == 0 ? null : new InterComm(this, Spawn.parents(world.impl));
        this.profiling = runtime.settings.profileFolder().isPresent()
                ? Profiling.start(world.impl, runtime.settings.profileFolder().get())
                : null;
    }

    /**
     * {@code MPI_Init}: joins the job, waiting for its other ranks. A launcher names the job, or else the variables
     * {@code JMPI_RENDEZVOUS}, {@code JMPI_RANK}, {@code JMPI_SIZE} and {@code JMPI_TOKEN} do. With neither, the job
     * has one rank, as it has in a program that a rank starts. A launched process joins only once, and any other can
     * call this again after {@link #close}.
     *
     * <p>It throws if something that jmpi cannot use, such as torchrun or Spark, started the caller as one of several.
     *
     * <p>Under a launcher, an uncaught exception in any thread now ends the whole job, unless the program has set a
     * {@linkplain Thread#setDefaultUncaughtExceptionHandler default handler}. Without one, jmpi installs no handler and
     * never ends the JVM.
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
        if (Thread.currentThread() instanceof RankThread) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "Mpi.init was already called for this thread, which is a rank of Mpi.run; use the Mpi that its body gets");
        }
        Startup.refuseSparkTask();
        if (STARTED.getAndSet(true)) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "Mpi.init was already called, and its Mpi is still open or belongs to a launcher; Mpi.run and Mpi.join start further jobs");
        }
        try {
            if (System.getProperty(ParentLink.PLACE) != null) {
                ParentLink link = new ParentLink();
                Mpi child = join(link.rank, link.size, level, link::allGather);
                child.parent = new InterComm(child, link.meetParents(child.world.impl));
                return child;
            }
            Mpi mpi = open(Startup.joinJob(allowsAnyCaller(level), level == ThreadLevel.MULTIPLE), level);
            mpi.permitsNextInit = !mpi.runtime.isLaunched();
            return mpi;
        } catch (Throwable e) {
            STARTED.set(Launcher.isNamedIn(System.getenv()));
            throw e;
        }
    }

    /**
     * Runs a job whose ranks are new threads of this JVM, and returns when all have ended. Each runs the body with an
     * {@code Mpi} of its own, which is closed afterwards. It needs no launcher and no Linux, and any number of such
     * jobs can run at once.
     *
     * <p>The first failure ends the job: the other ranks' calls throw, and their threads are interrupted. Interrupting
     * the calling thread does the same.
     *
     * @param ranks from 1 to 1024
     * @throws MpiException if a rank throws, with that rank as {@link MpiException#worldRanks} and what it threw as the
     *     cause; if a rank aborts; or if the ranks deadlock, with a report of what each waits for
     */
    public static void run(int ranks, Body body) {
        run(ranks, ThreadLevel.FUNNELED, body);
    }

    /**
     * As {@link #run(int, Body)}, at the given level. Above {@code FUNNELED} a deadlock is not detected, since any
     * other thread may yet make the missing call.
     */
    public static void run(int ranks, ThreadLevel level, Body body) {
        requireNonNull(body, "body");
        if (ranks < 1 || ranks > ThreadJob.MAX_RANKS) {
            throw new MpiException(
                    MpiException.Reason.RANK, "ranks is " + ranks + " but must be from 1 to " + ThreadJob.MAX_RANKS);
        }
        ThreadJob.run(
                ranks,
                Startup.readSettings(),
                allowsAnyCaller(level),
                level == ThreadLevel.MULTIPLE,
                (runtime, listener) -> {
                    try (Mpi mpi = open(runtime, level)) {
                        try {
                            body.run(mpi);
                        } catch (Throwable e) {
                            listener.onFailure(e);
                        }
                    }
                });
    }

    /**
     * {@code MPI_Init} for JVMs that are already running: forms a job with the other callers that the exchange reaches,
     * and waits for them. The ranks then use shared memory and UCX as launched ones do. A JVM may hold several ranks,
     * each on a thread of its own, and may join any number of jobs.
     *
     * @param rank this caller's rank, from 0 to {@code size - 1}
     * @param allGather it is called several times, on this thread, before this method returns. A call is interrupted
     *     after {@code JMPI_JOIN_TIMEOUT}. If one fails, another thread makes one more, to tell the other ranks
     */
    public static Mpi join(int rank, int size, AllGather allGather) {
        return join(rank, size, ThreadLevel.FUNNELED, allGather);
    }

    /** {@code MPI_Init_thread}: as {@link #join(int, int, AllGather)}, at the given level. */
    public static Mpi join(int rank, int size, ThreadLevel level, AllGather allGather) {
        requireNonNull(allGather, "allGather");
        if (rank < 0 || rank >= size) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    "rank is " + rank + " but must be at least 0 and less than size, " + size);
        }
        boolean anyCaller = allowsAnyCaller(level);
        boolean isMultiple = level == ThreadLevel.MULTIPLE;
        return open(
                allGather instanceof NativeMpiStart.Subset ranks
                        ? Startup.joinJob(ranks, anyCaller, isMultiple)
                        : Startup.joinJob(rank, size, allGather::allGather, anyCaller, isMultiple),
                level);
    }

    /** {@code MPI_Query_thread}: returns the level that was asked for. */
    public ThreadLevel threadLevel() {
        return level;
    }

    /** {@code MPI_Is_thread_main}: tells whether the calling thread is the one that called {@link #init}. */
    public boolean isMainThread() {
        return runtime.gate.owner.equals(Thread.currentThread());
    }

    /** {@code MPI_Get_processor_name}: returns the name of this rank's host. */
    public String hostName() {
        return runtime.transports.processes().hostName(runtime.rank);
    }

    /** {@code MPI_APPNUM}, for all ranks: returns the world ranks of each program on the launcher's command line. */
    public Blocks programs() {
        return Blocks.of(runtime.launcher.programSizes());
    }

    /**
     * {@code MPI_UNIVERSE_SIZE}: returns how many processes the launcher has room for, or the size of the world if it
     * does not say.
     */
    public int universeSize() {
        return runtime.launcher.universeSize();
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
     * {@code MPI_Comm_create_from_group}: makes a communicator of a group, whose members all call it. It needs no other
     * communicator, and so also works when the world has been revoked.
     *
     * @param tag tells apart calls that threads make at the same time
     */
    public Comm createFromGroup(Group group, String tag) {
        return self.guard.call(() -> new Comm(this, new GroupCommFactory(self.guard).intra(group.members, tag)));
    }

    /**
     * {@code MPI_Intercomm_create_from_groups}: as {@link #createFromGroup}, between this rank's group and another. A
     * leader is a rank in its group.
     */
    public InterComm createInterFromGroups(Group own, int leader, Group remote, int remoteLeader, String tag) {
        return self.guard.call(() -> new InterComm(
                this, new GroupCommFactory(self.guard).inter(own.members, leader, remote.members, remoteLeader, tag)));
    }

    /**
     * {@code MPI_Comm_get_parent}: returns the communicator with the ranks that {@linkplain Comm#spawn spawned} this
     * job.
     */
    public Optional<InterComm> parent() {
        return Optional.ofNullable(parent);
    }

    /**
     * {@code MPI_Open_port}: returns the name of a new port, at which this rank can {@linkplain Comm#accept accept}
     * other jobs. The name is a secret: whoever has it can connect, and nobody else.
     */
    public String openPort() {
        return self.guard.call(() -> ports().open());
    }

    /**
     * {@code MPI_Close_port}: refuses further clients, and those that wait. Closing this {@code Mpi} closes its ports
     * too.
     */
    public void closePort(String port) {
        self.guard.run(() -> ports().close(port));
    }

    /**
     * {@code MPI_Publish_name}: lets this user's jobs {@linkplain #lookupName look up} a port, until it is unpublished
     * or this rank ends.
     */
    public void publishName(String service, String port) {
        self.guard.run(() -> names().publish(service, port));
    }

    /** {@code MPI_Unpublish_name}: takes back a name that this job has published. */
    public void unpublishName(String service) {
        self.guard.run(() -> names().unpublish(service));
    }

    /** {@code MPI_Lookup_name}: returns the port that is now published under a name. It does not wait for one. */
    public Optional<String> lookupName(String service) {
        return self.guard.call(() -> names().lookUp(service));
    }

    /**
     * {@code MPI_Alloc_mem}: allocates zeroed memory that the other ranks of the host can reach. It counts against
     * {@code JMPI_MAX_SHARED}, not {@code -Xmx}.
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
        return self.guard.call(() -> reserve(buffer.descriptor()));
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
        long effects = runtime.gate.enter("reduceLocal");
        try {
            combine(in.descriptor(), inOut.descriptor(), op.impl);
        } catch (Throwable e) {
            self.guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    /**
     * {@code MPI_Abort}: ends the job at once, and never returns. Any thread may call it. A launcher ends every rank's
     * process. Without one, this call and all further calls of every rank throw, with the reason
     * {@link MpiException.Reason#ABORTED}.
     *
     * @param status the launcher's exit status, from 1 to 255; any other value counts as 1
     * @param reason what the user is told
     */
    public void abort(int status, String reason) {
        runtime.abort(status, "aborted the job: " + reason);
    }

    /**
     * {@code MPI_Finalize}: leaves the job; complete all requests first. It waits for no other rank: buffered and
     * released sends go on, and the JVM's exit waits for them. Buffers stay readable. Closing again does nothing. A
     * rank that exits without closing has failed.
     */
    @Override
    public void close() {
        runtime.gate.ifOpen(new Finalization(true));
        if (!runtime.gate.isClosed()) {
            runtime.gate.ifAborted(new Finalization(false));
        }
    }

    WindowRegistry windows() {
        if (windows == null) {
            windows = new WindowRegistry(runtime);
        }
        return windows;
    }

    OpenFiles files() {
        if (files == null) {
            files = new OpenFiles(runtime, windows());
        }
        return files;
    }

    Ports ports() {
        if (ports == null) {
            ports = new Ports(runtime);
        }
        return ports;
    }

    private Names names() {
        if (names == null) {
            names = new Names(self.impl);
        }
        return names;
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
        op.checkNotAverage();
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

    private static boolean allowsAnyCaller(ThreadLevel level) {
        return requireNonNull(level, "level").compareTo(ThreadLevel.SERIALIZED) >= 0;
    }

    /** Making the world's communicator is collective, and so fails if a peer has. */
    private static Mpi open(RankRuntime runtime, ThreadLevel level) {
        try {
            if (runtime.launcher.size() > 1 && runtime.launcher.outlivesDeaths()) {
                RecoveryWarmUp.runOnce();
            }
            return new Mpi(runtime, level);
        } catch (Throwable e) {
            if (!runtime.isLaunched()) {
                runtime.gate.ifOpen(runtime::close);
                runtime.gate.ifAborted(runtime::close);
            }
            throw e;
        }
    }

    /** No lambda, which would cost a short job more than the rest of closing. */
    private final class Finalization implements Runnable {
        private final boolean mayCommunicate;

        Finalization(boolean mayCommunicate) {
            this.mayCommunicate = mayCommunicate;
        }

        @Override
        public void run() {
            try {
                if (mayCommunicate) {
                    self.impl.attributes.deleteAll(self.impl);
                    world.impl.attributes.deleteAll(world.impl);
                    runtime.detachedSends.flushConfined();
                    if (files != null) {
                        files.closeAll();
                    }
                }
            } finally {
                if (profiling != null) {
                    profiling.finish();
                }
                if (windows != null) {
                    windows.keepOpenWindowsMapped(runtime.transports.resources());
                }
                if (permitsNextInit) {
                    STARTED.set(false);
                }
                runtime.close();
            }
        }
    }
}
