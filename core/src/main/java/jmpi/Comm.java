package jmpi;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;

/**
 * A group of ranks with its own stream of messages, which no other communicator's calls can match.
 *
 * <p>Every rank must make the same collective calls in the same order, with the same root, operation, type and counts.
 * A call that is refused for a bad argument has done nothing, and can be made again. A collective that fails part-way
 * leaves the communicator unusable.
 */
public final class Comm extends ScalarCalls implements AutoCloseable {
    /** As a source, matches a message from any rank. */
    public static final int ANY_SOURCE = Engine.ANY;
    /** As a receive's tag, matches any tag. */
    public static final int ANY_TAG = Engine.ANY;
    /** A rank that is nobody: sending to it or receiving from it does nothing, at once. */
    public static final int NULL_RANK = -2;

    private final boolean predefined;
    private boolean freed;

    private Comm(Session session, Context context, boolean predefined) {
        super(session, context);
        this.predefined = predefined;
        if (size() > 1) {
            long[] boards = new long[size()];
            boards[rank()] = session.collectives.boards().reserve(team);
            allGather(Buf.of(boards));
            session.collectives.boards().attach(team, boards);
        }
    }

    static Comm world(Session session) {
        int[] peers = new int[session.size];
        for (int i = 0; i < peers.length; i++) {
            peers[i] = i;
        }
        return new Comm(session, new Context(0, session.rank, peers), true);
    }

    static Comm self(Session session) {
        return new Comm(session, new Context(Context.IDS_PER_COMMUNICATOR, 0, new int[] {session.rank}), true);
    }

    /** Collectively makes a communicator with the same ranks, as a library needs to keep its messages apart. */
    public Comm dup() {
        return new Comm(session, context.withId(agreeOnContext()), false);
    }

    /**
     * Collectively divides the ranks into one new communicator for each color. A rank that wants none can pass a color
     * that it alone uses, or that means "unused" to the program, and close the result.
     *
     * @param color any number
     * @param key orders the ranks of a color; equal keys keep their present order
     */
    public Comm split(int color, int key) {
        int[] colors = new int[size()];
        int[] keys = new int[size()];
        allGather(Buf.of(new int[] {color}), Buf.of(colors));
        allGather(Buf.of(new int[] {key}), Buf.of(keys));
        List<Integer> members = IntStream.range(0, size())
                .filter(rank -> colors[rank] == color)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> keys[rank]))
                .toList();
        int[] peers = members.stream().mapToInt(context::peer).toArray();
        return new Comm(session, new Context(agreeOnContext(), members.indexOf(rank()), peers), false);
    }

    /**
     * Frees the communicator on this rank, without waiting for the others. Requests that have started still complete.
     * Closing again does nothing, and neither does closing world or self, which last as long as their {@link Mpi}.
     */
    @Override
    public void close() {
        if (predefined || freed || session.isClosed()) {
            return;
        }
        session.checkUsable();
        freed = true;
        unusable = "the communicator was freed by close()";
        session.collectives.boards().detach(team);
    }

    @Override
    public String toString() {
        return "Comm[rank " + rank() + " of " + size() + "]";
    }

    /** Ids have 63 bits and only grow, so they never run out and a late message never meets a reused one. */
    private long agreeOnContext() {
        long id = allReduce(session.nextContext, Op.MAX);
        session.nextContext = id + Context.IDS_PER_COMMUNICATOR;
        return id;
    }
}
