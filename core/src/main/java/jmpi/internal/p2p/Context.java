package jmpi.internal.p2p;

/** A communicator as the engine sees it: an id that its messages carry, and the job's rank for each of its ranks. */
public final class Context {
    /** One id for the user's messages, and the next for those of collectives. */
    public static final int IDS_PER_COMMUNICATOR = 2;

    final long id;
    private final int rank;
    private final int[] peers;

    public Context(long id, int rank, int[] peers) {
        this.id = id;
        this.rank = rank;
        this.peers = peers;
    }

    public Context withId(long newId) {
        return new Context(newId, rank, peers);
    }

    public Context forCollectives() {
        return withId(id + 1);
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

    /** Returns the peer that a receive from {@code source} waits for, or {@link Engine#ANY}. */
    int awaitedPeer(int source) {
        if (source != Engine.ANY) {
            return peers[source];
        }
        return peers.length <= 2 ? peers[peers.length - 1 - rank] : Engine.ANY;
    }
}
