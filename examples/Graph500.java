import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.Request;
import jmpi.Status;
import jmpi.Type;
import jmpi.Window;

/**
 * The search of the Graph500 benchmark: builds a Kronecker graph, searches it breadth first from several roots, and
 * validates each tree. The arguments are the scale, for 2^scale vertices, the number of searches, and perhaps
 * {@code one-sided}, to search through windows instead of messages.
 */
public final class Graph500 {
    private static final int EDGES_PER_VERTEX = 16;
    private static final int NONE = -1;

    private final Comm world;
    private final int scale;

    /** Vertex v lives on rank v mod size, at index v / size. */
    private final long[][] neighbours;

    private final long[] parents;
    private final long[] levels;

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 14;
        int searches = args.length > 1 ? Integer.parseInt(args[1]) : 8;
        boolean oneSided = args.length > 2 && args[2].equalsIgnoreCase("one-sided");
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            Graph500 graph = new Graph500(world, scale);
            SplittableRandom sameOnAllRanks = new SplittableRandom(1);
            double secondsPerEdge = 0;
            for (int search = 0; search < searches; search++) {
                long root = graph.vertexWithAnEdge(sameOnAllRanks);
                long startNs = System.nanoTime();
                if (oneSided) {
                    graph.searchOneSided(root);
                } else {
                    graph.search(root);
                }
                double seconds = world.allReduce((System.nanoTime() - startNs) / 1e9, Op.MAX);
                long edges = graph.validate(root);
                secondsPerEdge += seconds / edges;
                if (world.rank() == 0) {
                    System.out.println("The tree from vertex " + root + " is valid and spans " + edges + " edges");
                }
            }
            if (world.rank() == 0) {
                System.out.println("Harmonic mean: " + Math.round(searches / secondsPerEdge) + " edges per second");
            }
        }
    }

    private Graph500(Comm world, int scale) {
        this.world = world;
        this.scale = scale;
        int vertices = Math.toIntExact(Math.ceilDiv(1L << scale, world.size()));
        LongStream.Builder[] lists = new LongStream.Builder[vertices];
        Arrays.setAll(lists, _ -> LongStream.builder());
        Router router = new Router(4096);
        router.begin((vertex, other) -> lists[index(vertex)].add(other));
        for (long edge = world.rank(); edge < (long) EDGES_PER_VERTEX << scale; edge += world.size()) {
            generate(edge, router);
        }
        router.finish();
        neighbours = Stream.of(lists).map(list -> list.build().toArray()).toArray(long[][]::new);
        parents = new long[vertices];
        levels = new long[vertices];
    }

    /** Picks a quadrant of the adjacency matrix for each bit, with the specification's odds. */
    private void generate(long edge, Router router) {
        SplittableRandom random = new SplittableRandom(edge);
        long from = 0;
        long to = 0;
        for (int bit = 0; bit < scale; bit++) {
            int percent = random.nextInt(100);
            from = 2 * from + (percent >= 57 + 19 ? 1 : 0);
            to = 2 * to + ((percent >= 57 && percent < 57 + 19) || percent >= 95 ? 1 : 0);
        }
        if (from != to) {
            router.send(scramble(from), scramble(to));
            router.send(scramble(to), scramble(from));
        }
    }

    /** A permutation of the vertices, so that the busy ones do not share a rank. */
    private long scramble(long vertex) {
        return Long.reverse(vertex * 0x9E37_79B9_7F4A_7C15L) >>> (Long.SIZE - scale);
    }

    private long vertexWithAnEdge(SplittableRandom random) {
        while (true) {
            long vertex = random.nextLong(1L << scale);
            if (world.bcast(neighbours[index(vertex)].length > 0, owner(vertex))) {
                return vertex;
            }
        }
    }

    private void search(long root) {
        Arrays.fill(parents, NONE);
        Arrays.fill(levels, NONE);
        int[] queue = new int[parents.length];
        int[] tail = {0};
        Router router = new Router(128);
        int head = 0;
        for (int level = 0; level == 0 || world.allReduce(head < tail[0], Op.LOR); level++) {
            int reached = level;
            int frontierEnd = tail[0];
            router.begin((vertex, parent) -> {
                int index = index(vertex);
                if (parents[index] == NONE) {
                    parents[index] = parent;
                    levels[index] = reached;
                    queue[tail[0]++] = index;
                }
            });
            if (level == 0 && world.rank() == 0) {
                router.send(root, root);
            }
            for (; head < frontierEnd; head++) {
                for (long neighbour : neighbours[queue[head]]) {
                    router.send(neighbour, vertex(queue[head]));
                }
            }
            router.finish();
        }
    }

    /**
     * Every rank writes itself as the parent of its frontier's neighbours, straight into their owners' windows. MAX
     * makes the races between them harmless, and the owner then keeps the claims on vertices that had no parent.
     */
    private void searchOneSided(long root) {
        Arrays.fill(parents, NONE);
        Arrays.fill(levels, NONE);
        long[] vertices = LongStream.range(0, parents.length)
                .map(index -> vertex((int) index))
                .toArray();
        long[] claims = parents.clone();
        if (owner(root) == world.rank()) {
            claims[index(root)] = root;
        }
        try (Window window = world.allocateWindow(Type.LONG, claims.length)) {
            Buf.of(claims).copyTo(window.buffer());
            for (int level = 0; world.allReduce(adopt(claims, level), Op.LOR); level++) {
                window.fence();
                for (int i = 0; i < levels.length; i++) {
                    for (int n = 0; levels[i] == level && n < neighbours[i].length; n++) {
                        window.accumulate(
                                Buf.of(vertices).slice(i, 1), owner(neighbours[i][n]), index(neighbours[i][n]), Op.MAX);
                    }
                }
                window.fence();
                window.buffer().copyTo(Buf.of(claims));
            }
        }
    }

    /** Tells whether any vertex was new. */
    private boolean adopt(long[] claims, int level) {
        boolean any = false;
        for (int i = 0; i < claims.length; i++) {
            if (parents[i] == NONE && claims[i] != NONE) {
                parents[i] = claims[i];
                levels[i] = level;
                any = true;
            }
        }
        return any;
    }

    /** Applies the specification's five rules, and returns the number of edges in the root's component. */
    private long validate(long root) {
        long edgeEnds = 0;
        Router router = new Router(4096);
        // Levels fall by one towards the root, so there is no cycle.
        router.begin((parent, level) -> require(levels[index(parent)] == level - 1, "a tree edge skips a level"));
        for (int i = 0; i < parents.length; i++) {
            long parent = parents[i];
            if (vertex(i) == root) {
                require(parent == root && levels[i] == 0, "the root is not the top of its tree");
            } else if (parent != NONE) {
                require(levels[i] > 0, "the tree has a second root");
                require(LongStream.of(neighbours[i]).anyMatch(n -> n == parent), "a tree edge is not in the graph");
                router.send(parent, levels[i]);
            }
        }
        router.finish();

        router.begin((vertex, level) -> {
            require(parents[index(vertex)] != NONE, "the tree does not span its component");
            require(Math.abs(levels[index(vertex)] - level) <= 1, "an edge spans more than one level");
        });
        for (int i = 0; i < parents.length; i++) {
            for (int n = 0; parents[i] != NONE && n < neighbours[i].length; n++) {
                router.send(neighbours[i][n], levels[i]);
                edgeEnds++;
            }
        }
        router.finish();
        return world.allReduce(edgeEnds, Op.SUM) / 2;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    private int owner(long vertex) {
        return (int) (vertex % world.size());
    }

    private int index(long vertex) {
        return (int) (vertex / world.size());
    }

    private long vertex(int index) {
        return (long) index * world.size() + world.rank();
    }

    private interface Handler {
        void accept(long vertex, long value);
    }

    /** Takes a value to a vertex's owner, in batches, and handles what arrives whenever a send has to wait. */
    private final class Router {
        private static final int MORE = 0;
        private static final int LAST = 1;

        private final int batchLongs;

        private final long[] batches;
        private final int[] filled = new int[world.size()];
        private Handler handler = (_, _) -> {};
        private Request receive;
        private int sendersLeft;

        /** There is a batch for each rank, and one more to receive into. */
        Router(int pairsPerBatch) {
            batchLongs = 2 * pairsPerBatch;
            batches = new long[(world.size() + 1) * batchLongs];
            receive = receiveFrom(Comm.NULL_RANK);
        }

        void begin(Handler forThisRound) {
            handler = forThisRound;
            sendersLeft = world.size();
            receive = receiveFrom(Comm.ANY_SOURCE);
        }

        void send(long vertex, long value) {
            int owner = owner(vertex);
            batches[owner * batchLongs + filled[owner]++] = vertex;
            batches[owner * batchLongs + filled[owner]++] = value;
            if (filled[owner] == batchLongs) {
                flush(owner, MORE);
            }
        }

        void finish() {
            for (int rank = 0; rank < world.size(); rank++) {
                flush(rank, LAST);
            }
            while (sendersLeft > 0) {
                handleBatch();
            }
            world.barrier();
        }

        private void flush(int rank, int tag) {
            Request send = world.isend(Buf.of(batches).slice((long) rank * batchLongs, filled[rank]), rank, tag);
            while (Request.waitAny(receive, send) == 0) {
                handleBatch();
            }
            filled[rank] = 0;
        }

        private void handleBatch() {
            Status status = receive.waitFor();
            int start = world.size() * batchLongs;
            for (int i = start; i < start + status.count(); i += 2) {
                handler.accept(batches[i], batches[i + 1]);
            }
            if (status.tag() != LAST || --sendersLeft > 0) {
                receive = receiveFrom(Comm.ANY_SOURCE);
            }
        }

        private Request receiveFrom(int source) {
            return world.irecv(
                    Buf.of(batches).slice((long) world.size() * batchLongs, batchLongs), source, Comm.ANY_TAG);
        }
    }
}
