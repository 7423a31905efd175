package jmpi.internal.p2p;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator as the engine sees it: an id that its messages carry, and the job's rank for each of its ranks. */
public final class Context implements Awaited {
    /** A communicator's own id is for the user's messages; these offsets give the ids for its collectives. */
    public static final int COLLECTIVES = 1;

    public static final int ON_HOST = 2;
    public static final int AMONG_LEADERS = 3;
    public static final int IDS_PER_COMMUNICATOR = 4;

    final long id;
    private final int rank;
    private final int[] peers;
    /** Null unless this is a {@link #subset}. */
    private final int @Nullable [] communicatorRanks;

    public Context(long id, int rank, int[] peers) {
        this(id, rank, peers, null);
    }

    private Context(long id, int rank, int[] peers, int @Nullable [] communicatorRanks) {
        this.id = id;
        this.rank = rank;
        this.peers = peers;
        this.communicatorRanks = communicatorRanks;
    }

    public Context withId(long newId) {
        return new Context(newId, rank, peers, communicatorRanks);
    }

    public Context forCollectives() {
        return withId(id + COLLECTIVES);
    }

    /** Returns the context of some members, given in rising order, among which this rank is. */
    public Context subset(int idOffset, int[] members) {
        return new Context(
                id + idOffset,
                Arrays.binarySearch(members, rank),
                IntStream.of(members).map(this::peer).toArray(),
                members);
    }

    /** Names a communicator by any of its ids. The name is the same on all its ranks. */
    static String nameOf(long id) {
        long number = id / IDS_PER_COMMUNICATOR;
        return number == 0 ? "world" : number == 1 ? "self" : "communicator " + (number - 1);
    }

    static boolean isForUser(long id) {
        return id % IDS_PER_COMMUNICATOR == 0;
    }

    public String name() {
        return nameOf(id);
    }

    @Override
    public long context() {
        return id;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return peers.length;
    }

    /** Returns the job's rank for one of this communicator's. */
    public int peer(int member) {
        return peers[member];
    }

    /** Returns the number by which the user knows a member, which messages must therefore give. */
    public int communicatorRank(int member) {
        return communicatorRanks == null ? member : communicatorRanks[member];
    }

    /** Returns the peer that a receive from {@code source} waits for, or {@link Engine#ANY}. */
    int awaitedPeer(int source) {
        if (source != Engine.ANY) {
            return peers[source];
        }
        return peers.length <= 2 ? peers[peers.length - 1 - rank] : Engine.ANY;
    }
}
