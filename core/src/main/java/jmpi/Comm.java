package jmpi;

import static java.util.Objects.requireNonNull;
import static jmpi.internal.coll.CollectiveCall.NO_ROOT;

import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.comm.CartTopology;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.DistGraphTopology;
import jmpi.internal.comm.DistGraphTopology.Ends;
import jmpi.internal.comm.DistGraphTopology.HalfEdge;
import jmpi.internal.comm.GraphTopology;
import jmpi.internal.comm.Hardware;
import jmpi.internal.comm.InterCommFactory;
import jmpi.internal.comm.IntraCommFactory;
import jmpi.internal.services.dynamic.Ports;
import jmpi.internal.services.dynamic.Spawn;
import jmpi.internal.services.io.FileImpl;
import jmpi.internal.services.io.TextShare;
import jmpi.internal.services.rma.WindowImpl;
import org.jspecify.annotations.Nullable;

/**
 * An intra-communicator: one within a single group of ranks. Its point-to-point calls, and the collectives that an
 * {@link InterComm} has too, are those of {@link Communicator}.
 */
public sealed class Comm extends ScalarCollectives permits TopologyComm {
    Comm(Mpi mpi, CommImpl impl) {
        super(mpi, impl);
    }
    // Collectives that exist only within one group.

    /**
     * {@code MPI_Allgather}: the in-place {@link #allGather(Buf, Buf)}: each rank has filled its own block of the
     * buffer.
     */
    public void allGather(Buf buffer) {
        call(CollectiveVariant.ALLGATHER_IN_PLACE, null, null, buffer, null, null, NO_ROOT);
    }

    /**
     * {@code MPI_Allgatherv}: the in-place {@link #allGatherv(Buf, Buf, Blocks)}: each rank has filled its own block of
     * the buffer.
     */
    public void allGatherv(Buf buffer, Blocks blocks) {
        call(CollectiveVariant.ALLGATHER_IN_PLACE, null, null, buffer, requireNonNull(blocks), null, NO_ROOT);
    }

    /** {@code MPI_Alltoall}: the in-place {@link #allToAll(Buf, Buf)}. It makes a temporary copy of the buffer. */
    public void allToAll(Buf buffer) {
        allToAll(buffer, buffer);
    }

    /**
     * {@code MPI_Alltoallv}: the in-place {@link #allToAllv(Buf, Blocks, Buf, Blocks)}. It makes a temporary copy of
     * the buffer.
     */
    public void allToAllv(Buf buffer, Blocks blocks) {
        allToAllv(buffer, blocks, buffer, blocks);
    }

    /**
     * {@code MPI_Reduce}: the in-place {@link #reduce(Buf, Buf, Op, int)}: the result replaces the root's buffer, and
     * the others' stay.
     */
    public void reduce(Buf buffer, Op op, int root) {
        reduce(buffer, buffer, op, root);
    }

    /** {@code MPI_Allreduce}: the in-place {@link #allReduce(Buf, Buf, Op)}. */
    public void allReduce(Buf buffer, Op op) {
        allReduce(buffer, buffer, op);
    }

    /** {@code MPI_Scan}: gives each rank the reduction over the ranks up to and including itself. */
    public void scan(Buf send, Buf recv, Op op) {
        call(CollectiveVariant.SCAN, send, null, recv, null, op, NO_ROOT);
    }

    /** {@code MPI_Scan}: the in-place {@link #scan(Buf, Buf, Op)}. */
    public void scan(Buf buffer, Op op) {
        scan(buffer, buffer, op);
    }

    /**
     * {@code MPI_Exscan}: gives each rank the reduction over the ranks below it. Rank 0's {@code recv} stays as it is.
     */
    public void exScan(Buf send, Buf recv, Op op) {
        call(CollectiveVariant.EXSCAN, send, null, recv, null, op, NO_ROOT);
    }

    /** {@code MPI_Exscan}: the in-place {@link #exScan(Buf, Buf, Op)}. */
    public void exScan(Buf buffer, Op op) {
        exScan(buffer, buffer, op);
    }

    /**
     * As {@link #bcast(Buf, int)}, when only the root knows the length: its buffer is copied into the start of the
     * others, which must not be shorter. It costs one more short broadcast.
     *
     * @return the root's rank, and the count that came
     */
    public Status bcastPrefix(Buf buffer, int root) {
        return Status.of(root, ANY_TAG, buffer.type, impl.collectives.bcastPrefix(buffer.descriptor(), root));
    }

    // New communicators.

    /** {@code MPI_Comm_dup}. */
    @Override
    public Comm dup() {
        return Communicators.duplicate(this, Comm::new);
    }

    /**
     * As {@link #dup}, for a library's own messages. The result has no attributes or topology, and is revoked whenever
     * this communicator is, so that a program's recovery also ends the waits of its libraries.
     */
    public Comm dupForLibrary() {
        return guard.call("dup", () -> {
            Comm copy = split(0, rank());
            impl.runtime.engine.faults.revokeTogether(copy.impl.context.id, impl.context.id);
            return copy;
        });
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public ValueRequest<? extends Comm> idup() {
        return Communicators.startDuplicate(this, Comm::new);
    }

    /** {@code MPIX_Comm_shrink}. The result has no topology. */
    @Override
    public Comm shrink() {
        return Communicators.shrink(this, Comm::new);
    }

    /** {@code MPIX_Comm_ishrink}. */
    @Override
    public ValueRequest<Comm> ishrink() {
        return Communicators.startShrink(this, Comm::new);
    }

    /**
     * Collectively repeats a step until the state is finished on all ranks, and outlives the death of any of them. A
     * new state counts only once all ranks have agreed that their steps returned. After a death, the survivors call
     * {@code restore} with the last such state and a communicator of themselves alone, and go on from its result. A
     * death during a restore repeats it, from the same state.
     *
     * <p>Any other exception ends the call on all ranks. Its rank throws it again, and the others throw an
     * {@link MpiException} that quotes it, with the reason {@code REVOKED}. After a failure of either kind, this
     * communicator is revoked, and so is any other on which a step was waiting.
     *
     * @param step returns the next state, and leaves intact what {@code restore} would need of the one that it is given
     * @param restore returns a state that shares the work among the survivors
     * @return the finished state, and this communicator or the one that has replaced it
     */
    public <S, X extends Exception> RecoveryLoop.Result<S> runWithRecovery(
            S initial, Predicate<? super S> isFinished, RecoveryLoop.Step<S, X> step, RecoveryLoop.Step<S, X> restore)
            throws X {
        return new RecoveryLoop(this).run(initial, isFinished, step, restore);
    }

    /**
     * {@code MPI_Comm_split}: collectively divides the ranks into one new communicator for each color. A rank that
     * wants none can pass a color that it alone uses, or that means "unused" to the program, and close the result.
     *
     * @param color any number
     * @param key orders the ranks of a color; equal keys keep their present order
     */
    public Comm split(int color, int key) {
        return guard.call(() -> new Comm(mpi, factory().split(color, key)));
    }

    /** {@code MPI_Comm_split_type}: as {@link #split}, into the sets of ranks that share memory. */
    public Comm splitShared(int key) {
        ProcessTable processes = impl.runtime.transports.processes();
        return split(processes.hostOf(processes.self()), key);
    }

    /**
     * {@code MPI_Comm_split_type}: as {@link #splitShared}, by NUMA node. A rank that is not bound within one gets
     * nothing.
     */
    public Optional<Comm> splitByNumaNode(int key) {
        return splitByHardware(Hardware.NUMA_NODE, key);
    }

    /**
     * {@code MPI_Comm_split_type}: as {@link #splitShared}, by processor socket. A rank that is not bound within one
     * gets nothing.
     */
    public Optional<Comm> splitBySocket(int key) {
        return splitByHardware(Hardware.SOCKET, key);
    }

    /**
     * {@code MPI_Comm_create}: collectively makes a communicator of a group, which only its members get. Ranks may pass
     * different groups if those have no member in common.
     */
    public Optional<Comm> create(Group group) {
        return Communicators.createOnSome(this, Comm::new, () -> factory().create(group.members));
    }

    /**
     * {@code MPI_Comm_create_group}: as {@link #create}, but only the group's members need call it.
     *
     * @param tag tells apart calls that threads make at the same time; it matches none of the program's messages
     */
    public Optional<Comm> createGroup(Group group, int tag) {
        return Communicators.createOnSome(this, Comm::new, () -> factory().createGroup(group.members, tag));
    }

    /**
     * {@code MPI_Intercomm_create}: joins this group to another that has no member in common with it. All ranks of both
     * call it.
     *
     * @param leader this group's rank that talks to the other group
     * @param bridge a communicator that holds both leaders; only the leader's is used, as are the next two arguments
     * @param remoteLeader the other leader's rank in {@code bridge}
     * @param tag as in {@link #createGroup}
     */
    public InterComm createInter(int leader, @Nullable Communicator bridge, int remoteLeader, int tag) {
        return guard.call(() -> new InterComm(
                mpi, InterCommFactory.join(impl, leader, bridge == null ? null : bridge.impl, remoteLeader, tag)));
    }

    /**
     * {@code MPI_Cart_create}: collectively lays the first ranks out as a grid, whose last coordinate varies fastest.
     * Ranks beyond it get nothing. {@link CartComm#balancedDims} suggests a shape.
     *
     * @param periodic whether each dimension wraps round
     */
    public Optional<CartComm> createCart(int[] dims, boolean[] periodic) {
        return Communicators.createOnSome(this, CartComm::new, () -> {
            CartTopology grid = new CartTopology(dims, periodic, size());
            return factory().ofFirstRanks(grid.size(), grid);
        });
    }

    /**
     * {@code MPI_Graph_create}: collectively lays the first ranks out as a graph, all of which every rank passes. Ranks
     * beyond it get nothing.
     *
     * @param neighbors each node's neighbours
     */
    public Optional<GraphComm> createGraph(int[][] neighbors) {
        return Communicators.createOnSome(
                this,
                GraphComm::new,
                () -> factory().ofFirstRanks(neighbors.length, new GraphTopology(neighbors, size())));
    }

    /**
     * {@code MPI_Dist_graph_create_adjacent}: collectively makes a graph of which each rank passes its own incoming and
     * outgoing edges, all of weight 1.
     */
    public DistGraphComm createDistGraph(int[] sources, int[] destinations) {
        return createDistGraph(sources, ones(sources), destinations, ones(destinations));
    }

    /** {@code MPI_Dist_graph_create_adjacent}: as {@link #createDistGraph(int[], int[])}, with the edges' weights. */
    public DistGraphComm createDistGraph(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights) {
        return guard.call(() -> distGraph(
                Ends.checked("sources", sources, sourceWeights, size()),
                Ends.checked("destinations", destinations, destinationWeights, size())));
    }

    /**
     * {@code MPI_Dist_graph_create}: collectively makes a graph of which each rank passes any edges. They keep the
     * order of the ranks that pass them.
     */
    public DistGraphComm createDistGraph(List<DistGraphComm.Edge> edges) {
        return guard.call(() -> distGraph(
                Ends.collect(
                        impl,
                        edges.stream().map(edge -> new HalfEdge(edge.destination(), edge.source(), edge.weight()))),
                Ends.collect(
                        impl,
                        edges.stream().map(edge -> new HalfEdge(edge.source(), edge.destination(), edge.weight())))));
    }

    /** Returns the sorts and shuffles of primitive arrays. */
    public ArrayCalls arrays() {
        return new ArrayCalls(this);
    }

    // Other jobs.

    /**
     * {@code MPI_Comm_spawn}: collectively starts a class's {@code main} as a new job, on rank 0's host and with its
     * class path and JVM options. It returns once the new ranks have called {@link Mpi#init}; {@link Mpi#parent} is
     * their side of the result.
     */
    public InterComm spawn(int ranks, Class<?> main, String... args) {
        return spawn(Spawn.ofClass(ranks, main.getName(), args), 0);
    }

    /**
     * {@code MPI_Comm_spawn_multiple}: as {@link #spawn(int, Class, String...)}, for any programs on any hosts.
     *
     * @param programs for each, what {@code jmpirun} would take, such as {@code -np 4 -H a,b -jar worker.jar}; only the
     *     root's are used. In a job that {@code jmpirun} did not start, each must be {@code -np N java ARGUMENTS}
     */
    public InterComm spawn(@Nullable List<List<String>> programs, int root) {
        return guard.call(() -> new InterComm(mpi, Spawn.children(impl, programs, root)));
    }

    /**
     * {@code MPI_Comm_accept}: collectively waits for a group to {@link #connect}.
     *
     * @param port one that the root has {@linkplain Mpi#openPort opened}; only the root's is used
     */
    public InterComm accept(@Nullable String port, int root) {
        return guard.call(() -> new InterComm(mpi, mpi.ports().accept(impl, port, root, null)));
    }

    /**
     * As {@link #accept(String, int)}, but if no client has come within the root's timeout, all ranks throw with the
     * reason {@code PORT}. The port and this communicator stay usable.
     */
    public InterComm accept(@Nullable String port, int root, Duration timeout) {
        requireNonNull(timeout, "timeout");
        return guard.call(() -> new InterComm(mpi, mpi.ports().accept(impl, port, root, timeout)));
    }

    /**
     * {@code MPI_Comm_connect}: collectively waits until the owner of an open port {@linkplain #accept accepts}. Only
     * the root's port is used.
     */
    public InterComm connect(@Nullable String port, int root) {
        return guard.call(() -> new InterComm(mpi, Ports.connect(impl, port, root, null)));
    }

    /** As {@link #connect(String, int)}, with a timeout as for {@link #accept(String, int, Duration)}. */
    public InterComm connect(@Nullable String port, int root, Duration timeout) {
        requireNonNull(timeout, "timeout");
        return guard.call(() -> new InterComm(mpi, Ports.connect(impl, port, root, timeout)));
    }

    // Files.

    /**
     * {@code MPI_File_open}: collectively opens a file, with the options of {@link StandardOpenOption}. With neither
     * {@code WRITE} nor {@code APPEND} it is read-only. {@code APPEND} only starts the file pointers at its end.
     */
    public MpiFile open(Path path, OpenOption... options) {
        return guard.call(() -> new MpiFile(mpi, FileImpl.open(mpi.files(), impl, path, path, options)));
    }

    /**
     * Collectively writes a new file, which takes the path's place only once every rank has written and synced its
     * part. If a rank throws or the job is killed, the old file stays whole. A failure is thrown on all ranks.
     */
    public <X extends Exception> void replaceFile(Path path, MpiFile.Writer<X> writer) throws X {
        MpiFile.replace(this, path, writer);
    }

    /**
     * Collectively opens a UTF-8 text file, and returns this rank's share of its lines. The shares have about the same
     * number of bytes, and in rank order are the whole file. Lines may end with LF, CR LF or CR. Close the stream.
     */
    public Stream<String> lines(Path path) {
        return guard.call(() -> TextShare.lines(mpi.files(), impl, path));
    }

    // New windows.

    /**
     * {@code MPI_Win_allocate}: collectively makes a window of zeroed memory from the shared heap, which is the fastest
     * kind. Ranks may ask for different counts. Displacements count items of the type.
     */
    public Window allocateWindow(Type type, long count) {
        return guard.call(() -> new Window(mpi, WindowImpl.allocate(mpi.windows(), impl, type.datatype, count), null));
    }

    /**
     * {@code MPI_Win_allocate_shared}: as {@link #allocateWindow}, with the ranks' parts end to end in one piece of
     * memory that all can load and store. The ranks must {@linkplain #splitShared share memory}, and it all counts
     * against rank 0's {@code JMPI_MAX_SHARED}.
     */
    public Window allocateSharedWindow(Type type, long count) {
        return guard.call(
                () -> new Window(mpi, WindowImpl.allocateShared(mpi.windows(), impl, type.datatype, count), null));
    }

    /** {@code MPI_Win_create}: collectively makes a window of each rank's buffer. Displacements count its items. */
    public Window createWindow(Buf buffer) {
        return createWindow(buffer, Math.max(1, buffer.type().byteSize()));
    }

    /**
     * {@code MPI_Win_create}: as {@link #createWindow(Buf)}, with displacements into this rank's buffer counting units
     * of so many bytes.
     */
    public Window createWindow(Buf buffer, long unitBytes) {
        return guard.call(
                () -> new Window(mpi, WindowImpl.create(mpi.windows(), impl, buffer.descriptor(), unitBytes), buffer));
    }

    /**
     * {@code MPI_Win_create_dynamic}: collectively makes a window that has no memory until ranks
     * {@linkplain Window#attach attach} some.
     */
    public Window createDynamicWindow() {
        return guard.call(() -> new Window(mpi, WindowImpl.createDynamic(mpi.windows(), impl), null));
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + "[rank " + rank() + " of " + size() + "]";
    }

    final IntraCommFactory factory() {
        return new IntraCommFactory(impl);
    }

    private Optional<Comm> splitByHardware(Hardware level, int key) {
        return Communicators.createOnSome(this, Comm::new, () -> level.split(impl, key));
    }

    private DistGraphComm distGraph(Ends in, Ends out) {
        return new DistGraphComm(mpi, factory().ofAllRanks(new DistGraphTopology(in, out)));
    }

    private static int[] ones(int[] ranks) {
        return IntStream.of(ranks).map(_ -> 1).toArray();
    }
}
