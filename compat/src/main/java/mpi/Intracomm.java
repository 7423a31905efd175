package mpi;

import java.nio.Buffer;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. A rank that a new communicator leaves out gets one that {@linkplain #isNull is null}
 * from Open MPI's methods, and null from MPJ's. Ranks are never reordered.
 */
@SuppressWarnings("DoNotCallSuggester")
public class Intracomm extends MpjCollectives {
    Intracomm(Errors errors) {
        super(errors);
    }

    /**
     * Returns core's communicator in this API, with the world's error handler. One with a topology becomes a
     * {@link CartComm} or a {@link GraphComm}. Freeing either frees both.
     */
    public static Intracomm fromJmpi(jmpi.Comm comm) {
        if (comm.equals(MPI.COMM_WORLD.core()) || comm.equals(MPI.COMM_SELF.core())) {
            return comm.equals(MPI.COMM_WORLD.core()) ? MPI.COMM_WORLD : MPI.COMM_SELF;
        }
        return switch (comm) {
            case jmpi.CartComm _ -> MPI.COMM_WORLD.child(CartComm::new, comm);
            case jmpi.GraphComm _, jmpi.DistGraphComm _ -> MPI.COMM_WORLD.child(own -> new GraphComm(own, true), comm);
            default -> MPI.COMM_WORLD.child(Intracomm::new, comm);
        };
    }

    /** {@code MPI_Open_port}: returns a name that admits whoever has it. */
    public static String openPort() {
        return Errors.WORLD.call(() -> Job.current().openPort());
    }

    /** {@code MPI_Open_port}: returns a name that admits whoever has it. */
    public static String openPort(Info info) {
        return Errors.WORLD.call(() -> Job.current().openPort());
    }

    /** {@code MPI_Close_port}: refuses further clients. */
    public static void closePort(String name) {
        Errors.WORLD.run(() -> Job.current().closePort(name));
    }

    /** {@code MPI_Publish_name}: lets this user's jobs look the port up. */
    public static void publishName(String service, String port) {
        Errors.WORLD.run(() -> Job.current().publishName(service, port));
    }

    /** {@code MPI_Publish_name}: lets this user's jobs look the port up. */
    public static void publishName(String service, Info info, String port) {
        Errors.WORLD.run(() -> Job.current().publishName(service, port));
    }

    /** {@code MPI_Unpublish_name}: takes back a name that this job has published. */
    public static void unpublishName(String service, String port) {
        Errors.WORLD.run(() -> Job.current().unpublishName(service));
    }

    /** {@code MPI_Unpublish_name}: takes back a name that this job has published. */
    public static void unpublishName(String service, Info info, String port) {
        Errors.WORLD.run(() -> Job.current().unpublishName(service));
    }

    /** {@code MPI_Lookup_name}: fails with {@code ERR_NAME} if nothing is published. */
    public static String lookupName(String service) {
        return Errors.WORLD.call(() -> DynamicProcesses.lookUp(service));
    }

    /** {@code MPI_Lookup_name}: fails with {@code ERR_NAME} if nothing is published. */
    public static String lookupName(String service, Info info) {
        return Errors.WORLD.call(() -> DynamicProcesses.lookUp(service));
    }

    @Override
    public jmpi.Comm toJmpi() {
        return (jmpi.Comm) core();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public Intracomm dup() {
        return (Intracomm) super.dup();
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public Intracomm iDup() {
        return (Intracomm) super.iDup();
    }

    /** {@code MPI_Comm_dup_with_info}. */
    @Override
    public Intracomm dupWithInfo(Info info) {
        return (Intracomm) super.dupWithInfo(info);
    }

    /** {@code MPI_Comm_split}. */
    public Intracomm split(int colour, int key) {
        return made(Intracomm::new, () -> kept(toJmpi().split(colour, key), colour != MPI.UNDEFINED));
    }

    /** {@code MPI_Comm_split_type}: the type is {@link #TYPE_SHARED} or {@link MPI#UNDEFINED}. */
    public Intracomm splitType(int splitType, int key, @Nullable Info info) {
        return made(Intracomm::new, () -> {
            if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
                throw new MPIException(
                        MPI.ERR_ARG, "splitType is " + splitType + " but must be Comm.TYPE_SHARED or MPI.UNDEFINED");
            }
            try (jmpi.Comm alike = toJmpi().split(splitType, 0)) {
                return splitType == TYPE_SHARED ? Optional.of(alike.splitShared(key)) : Optional.empty();
            }
        });
    }

    /** {@code MPI_Comm_create}. */
    public Intracomm create(Group group) {
        return made(Intracomm::new, () -> toJmpi().create(Group.coreOf(group)));
    }

    /** {@code MPI_Comm_create_group}. */
    public Intracomm createGroup(Group group, int tag) {
        return made(Intracomm::new, () -> toJmpi().createGroup(Group.coreOf(group), tag));
    }

    /** {@code MPI_Cart_create}. */
    public CartComm createCart(int[] dims, boolean[] periods, boolean reorder) {
        return made(CartComm::new, () -> Topologies.grid(toJmpi(), dims, periods));
    }

    /** {@code MPI_Graph_create}. */
    public GraphComm createGraph(int[] index, int[] edges, boolean reorder) {
        return made(own -> new GraphComm(own, false), () -> toJmpi().createGraph(Topologies.neighbors(index, edges)));
    }

    /** {@code MPI_Dist_graph_create}. */
    public GraphComm createDistGraph(
            int[] sources,
            int[] degrees,
            int[] destinations,
            int @Nullable [] weights,
            @Nullable Info info,
            boolean reorder) {
        return made(
                own -> new GraphComm(own, weights != null),
                () -> Optional.of(toJmpi().createDistGraph(Topologies.edges(sources, degrees, destinations, weights))));
    }

    /** {@code MPI_Dist_graph_create}. */
    public GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder) {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /** {@code MPI_Dist_graph_create_adjacent}. */
    public GraphComm createDistGraphAdjacent(
            int[] sources,
            int[] sourceWeights,
            int[] destinations,
            int[] destWeights,
            @Nullable Info info,
            boolean reorder) {
        return made(
                own -> new GraphComm(own, true),
                () -> Optional.of(toJmpi().createDistGraph(
                                sources, Counts.first("sourceWeights", sourceWeights, sources.length),
                                destinations, Counts.first("destWeights", destWeights, destinations.length))));
    }

    /** {@code MPI_Dist_graph_create_adjacent}. */
    public GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, @Nullable Info info, boolean reorder) {
        return made(
                own -> new GraphComm(own, false), () -> Optional.of(toJmpi().createDistGraph(sources, destinations)));
    }

    /** {@code MPI_Comm_split}. */
    public @Nullable Intracomm Split(int colour, int key) {
        return madeOrNull(Intracomm::new, () -> kept(toJmpi().split(colour, key), colour != MPI.UNDEFINED));
    }

    /** {@code MPI_Comm_create}. */
    public @Nullable Intracomm Create(Group group) {
        return madeOrNull(Intracomm::new, () -> toJmpi().create(Group.coreOf(group)));
    }

    /** {@code MPI_Cart_create}. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
        return madeOrNull(Cartcomm::new, () -> Topologies.grid(toJmpi(), dims, periods));
    }

    /** {@code MPI_Graph_create}. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return madeOrNull(Graphcomm::new, () -> toJmpi().createGraph(Topologies.neighbors(index, edges)));
    }

    /** {@code MPI_Scan}. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        blocking(calls ->
                calls.scan(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op, false));
    }

    /** {@code MPI_Scan} in place. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) {
        scan(null, buf, count, type, op);
    }

    /** {@code MPI_Iscan}. */
    public Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
        return nonblocking(calls ->
                calls.scan(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op, false));
    }

    /** {@code MPI_Iscan} in place. */
    public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) {
        return iScan(null, buf, count, type, op);
    }

    /** {@code MPI_Exscan}. */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        blocking(
                calls -> calls.scan(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op, true));
    }

    /** {@code MPI_Exscan} in place. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) {
        exScan(null, buf, count, type, op);
    }

    /** {@code MPI_Iexscan}. */
    public Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
        return nonblocking(
                calls -> calls.scan(Span.operand(sendbuf, count, type), Span.unsigned(recvbuf, count, type), op, true));
    }

    /** {@code MPI_Iexscan} in place. */
    public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) {
        return iExScan(null, buf, count, type, op);
    }

    /** {@code MPI_Comm_accept}: waits for a group to connect. */
    public Intercomm accept(String port, int root) {
        return child(Intercomm::new, errors.call(() -> toJmpi().accept(port, root)));
    }

    /** {@code MPI_Comm_accept}: waits for a group to connect. */
    public Intercomm accept(String port, Info info, int root) {
        return child(Intercomm::new, errors.call(() -> toJmpi().accept(port, root)));
    }

    /** {@code MPI_Comm_connect}: waits until the port's owner accepts. */
    public Intercomm connect(String port, int root) {
        return child(Intercomm::new, errors.call(() -> toJmpi().connect(port, root)));
    }

    /** {@code MPI_Comm_connect}: waits until the port's owner accepts. */
    public Intercomm connect(String port, Info info, int root) {
        return child(Intercomm::new, errors.call(() -> toJmpi().connect(port, root)));
    }

    /**
     * {@code MPI_Comm_spawn}: the command {@code java} with no class path gets the root's. The hints {@code host},
     * {@code hostfile} and {@code wdir} are obeyed.
     */
    public Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes) {
        return spawnMultiple(
                new String[] {command}, new String[][] {argv}, new int[] {maxprocs}, new Info[] {info}, root, errcodes);
    }

    /** {@code MPI_Comm_spawn_multiple}: as {@link #spawn}, for several programs in one world. */
    public Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes) {
        return child(
                Intercomm::new,
                errors.call(() -> DynamicProcesses.spawn(toJmpi(), commands, argv, maxprocs, info, root, errcodes)));
    }

    @Override
    Comm blank(Errors own) {
        return new Intracomm(own);
    }

    private static Optional<jmpi.Comm> kept(jmpi.Comm part, boolean isWanted) {
        if (!isWanted) {
            part.close();
        }
        return isWanted ? Optional.of(part) : Optional.empty();
    }

    private <C extends Comm> C made(Function<Errors, C> kind, Supplier<Optional<? extends jmpi.Comm>> maker) {
        return child(kind, errors.call(maker).orElse(null));
    }

    private <C extends Comm> @Nullable C madeOrNull(
            Function<Errors, C> kind, Supplier<Optional<? extends jmpi.Comm>> maker) {
        return Errors.MPJ.call(maker).map(core -> child(kind, core)).orElse(null);
    }
}
