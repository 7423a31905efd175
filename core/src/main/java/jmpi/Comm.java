package jmpi;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jmpi.internal.coll.CommunicatorSetup;
import jmpi.internal.coll.Neighbors;
import jmpi.internal.coll.Runners;
import jmpi.internal.memory.Element;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.ContextIds;
import org.jspecify.annotations.Nullable;

/** A communicator within one group of ranks. */
public sealed class Comm extends ScalarCalls permits NeighborCalls {
    Comm(Gate gate, Context context, @Nullable Neighbors neighbors) {
        super(gate, context, neighbors);
    }

    static Comm world(Session session) {
        int[] peers = new int[session.size];
        for (int i = 0; i < peers.length; i++) {
            peers[i] = i;
        }
        return withBoards(predefined(session, ContextIds.WORLD, session.rank, peers));
    }

    static Comm self(Session session) {
        return predefined(session, ContextIds.SELF, 0, new int[] {session.rank});
    }

    @Override
    public Comm dup() {
        return duplicate(this::plainCopy);
    }

    @Override
    public ValueRequest<? extends Comm> idup() {
        return startDuplicate(this::plainCopy);
    }

    /**
     * As {@link #bcast(Buf, int)}, when only the root knows the length: its buffer is copied into the start of the
     * others, which must not be shorter. It costs one more short broadcast.
     *
     * @return the root's rank, and the count that came
     */
    public Status bcastPrefix(Buf buffer, int root) {
        return gate.call(() -> {
            if (rank() == root) {
                session.checkReadable(buffer, "buffer");
            } else {
                session.checkWritable(buffer, "buffer");
            }
            long bytes = bcast(buffer.bytes, root);
            Element element = buffer.element;
            if (bytes > buffer.bytes || !element.accepts(Element.BYTE, bytes)) {
                // A rank that cannot take the data still passes it on.
                bcast(Buf.temporary(Element.BYTE, bytes), root);
                throw new MpiException(
                        bytes > buffer.bytes ? MpiException.Reason.TRUNCATED : MpiException.Reason.TYPE,
                        "the root sent " + bytes + " bytes, which do not fit this rank's " + buffer);
            }
            bcast(new Buf(buffer.memory, buffer.offset, element.countIn(bytes), Type.of(element)), root);
            return Status.of(root, ANY_TAG, buffer.type, bytes);
        });
    }

    /**
     * Collectively divides the ranks into one new communicator for each color. A rank that wants none can pass a color
     * that it alone uses, or that means "unused" to the program, and close the result.
     *
     * @param color any number
     * @param key orders the ranks of a color; equal keys keep their present order
     */
    public Comm split(int color, int key) {
        return gate.call(() -> {
            Split split = new Split(this, color, key);
            return plain(split.id, split.among(0, size()));
        });
    }

    /** As {@link #split}, into the sets of ranks that share memory. */
    public Comm splitShared(int key) {
        return split(session.links.placement().hostOf(session.rank), key);
    }

    /**
     * Collectively makes a communicator of a group, which only its members get. Ranks may pass different groups if
     * those have no member in common.
     */
    public Optional<Comm> create(Group group) {
        return gate.call(() -> {
            group.ranksIn(group(), "the communicator");
            long id = agreeOnId();
            return group.rank() == UNDEFINED ? Optional.empty() : Optional.of(plain(id, group));
        });
    }

    /**
     * As {@link #create}, but only the group's members need call it.
     *
     * @param tag tells apart calls that threads make at the same time; it matches none of the program's messages
     */
    public Optional<Comm> createGroup(Group group, int tag) {
        return gate.call(() -> {
            int[] members = group.ranksIn(group(), "the communicator");
            MpiException.checkTag("tag", tag);
            if (group.rank() == UNDEFINED) {
                return Optional.empty();
            }
            long[] id = {session.engine.ids().propose()};
            Comm internal = internal();
            int own = group.rank();
            int reach = own == 0 ? 2 * Integer.highestOneBit(members.length) : Integer.lowestOneBit(own);
            if (own != 0) {
                internal.recv(Buf.of(id), members[own - reach], tag);
            }
            // Down a binomial tree, so that no rank connects to all the others.
            for (int distance = reach / 2; distance > 0; distance /= 2) {
                if (own + distance < members.length) {
                    internal.send(Buf.of(id), members[own + distance], tag);
                }
            }
            return Optional.of(plain(id[0], group));
        });
    }

    /**
     * Joins this group to another that has no member in common with it. All ranks of both call it.
     *
     * @param leader this group's rank that talks to the other group
     * @param bridge a communicator that holds both leaders; only the leader's is used, as are the next two arguments
     * @param remoteLeader the other leader's rank in {@code bridge}
     * @param tag as in {@link #createGroup}
     */
    public InterComm createInter(int leader, @Nullable Communicator bridge, int remoteLeader, int tag) {
        return gate.call(() -> InterComm.join(this, leader, bridge, remoteLeader, tag));
    }

    /**
     * Collectively lays the first ranks out as a grid, whose last coordinate varies fastest. Ranks beyond it get
     * nothing. {@link CartComm#balancedDims} suggests a shape.
     *
     * @param periodic whether each dimension wraps round
     */
    public Optional<CartComm> createCart(int[] dims, boolean[] periodic) {
        return gate.call(() -> {
            Grid grid = new Grid(dims, periodic, size());
            return ofFirstRanks(grid.size(), ranks -> new CartComm(childGate(), ranks, grid));
        });
    }

    /**
     * Collectively lays the first ranks out as a graph, all of which every rank passes. Ranks beyond it get nothing.
     *
     * @param neighbors each node's neighbours
     */
    public Optional<GraphComm> createGraph(int[][] neighbors) {
        return gate.call(() -> {
            int[][] graph = GraphComm.checkedCopy(neighbors, size());
            return ofFirstRanks(graph.length, ranks -> new GraphComm(childGate(), ranks, graph));
        });
    }

    /** Collectively makes a graph of which each rank passes its own incoming and outgoing edges, all of weight 1. */
    public DistGraphComm createDistGraph(int[] sources, int[] destinations) {
        return createDistGraph(sources, DistGraphComm.ones(sources), destinations, DistGraphComm.ones(destinations));
    }

    /** As {@link #createDistGraph(int[], int[])}, with the edges' weights. */
    public DistGraphComm createDistGraph(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights) {
        return gate.call(() -> {
            DistGraphComm.Ends in = DistGraphComm.Ends.checked("sources", sources, sourceWeights, size());
            DistGraphComm.Ends out =
                    DistGraphComm.Ends.checked("destinations", destinations, destinationWeights, size());
            return withBoards(new DistGraphComm(childGate(), context.withId(agreeOnId()), in, out));
        });
    }

    /**
     * Collectively makes a graph of which each rank passes any edges. They keep the order of the ranks that pass them.
     */
    public DistGraphComm createDistGraph(List<DistGraphComm.Edge> edges) {
        return gate.call(() -> {
            DistGraphComm.Ends in = DistGraphComm.Ends.collect(this, edges, true);
            DistGraphComm.Ends out = DistGraphComm.Ends.collect(this, edges, false);
            return withBoards(new DistGraphComm(childGate(), context.withId(agreeOnId()), in, out));
        });
    }

    /**
     * Collectively makes a window of zeroed memory from the shared heap, which is the fastest kind. Ranks may ask for
     * different counts. Displacements count items of the type.
     */
    public Window allocateWindow(Type type, long count) {
        return gate.call(() -> WindowParts.allocate(this, type, count));
    }

    /**
     * As {@link #allocateWindow}, with the ranks' parts end to end in one piece of memory that all can load and store.
     * The ranks must {@linkplain #splitShared share memory}, and it all counts against rank 0's
     * {@code JMPI_MAX_SHARED}.
     */
    public Window allocateSharedWindow(Type type, long count) {
        return gate.call(() -> WindowParts.allocateShared(this, type, count));
    }

    /** Collectively makes a window of each rank's buffer. Displacements count its items. */
    public Window createWindow(Buf buffer) {
        return createWindow(buffer, Math.max(1, buffer.type.size));
    }

    /** As {@link #createWindow(Buf)}, with displacements into this rank's buffer counting units of so many bytes. */
    public Window createWindow(Buf buffer, long unitBytes) {
        return gate.call(() -> WindowParts.create(this, buffer, unitBytes));
    }

    /** Collectively makes a window that has no memory until ranks {@linkplain Window#attach attach} some. */
    public Window createDynamicWindow() {
        return gate.call(() -> WindowParts.createDynamic(this));
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + "[rank " + rank() + " of " + size() + "]";
    }

    @Override
    final Comm everyone() {
        return this;
    }

    final long agreeOnId() {
        return bcast(rank() == 0 ? session.engine.ids().propose() : 0, 0);
    }

    /** Makes a communicator of a group that this rank is in. All its members call this. */
    final Comm plain(long id, Group group) {
        return withBoards(new Comm(childGate(), contextOf(id, group), null));
    }

    final Context contextOf(long id, Group group) {
        return new Context(session.engine.ids(), id, group.rank(), group.peers);
    }

    /** Lets the ranks of a new communicator, who all call this, see each other's boards. */
    static <C extends Comm> C withBoards(C comm) {
        if (comm.size() > 1) {
            Runners runners = comm.session.collectives;
            CommunicatorSetup setup = new CommunicatorSetup(comm.team, runners.boards(), CommunicatorSetup.NO_ID);
            // No lambda, which would cost each rank's start a millisecond.
            comm.session.enter();
            try {
                setup.describe(runners);
                comm.runDescribed();
                setup.attach(comm.team);
            } finally {
                comm.session.leave();
            }
        }
        return comm;
    }

    private static Comm predefined(Session session, long id, int rank, int[] peers) {
        return new Comm(
                new Gate(session, ErrorHandler.THROW), new Context(session.engine.ids(), id, rank, peers), null);
    }

    private Comm plainCopy(long id) {
        return new Comm(childGate(), context.withId(id), null);
    }

    private <C extends Comm> Optional<C> ofFirstRanks(int count, Function<Context, C> maker) {
        long id = agreeOnId();
        return rank() >= count
                ? Optional.empty()
                : Optional.of(withBoards(maker.apply(
                        contextOf(id, new Group(Arrays.copyOf(context.peers(), count), session.rank)))));
    }
}
