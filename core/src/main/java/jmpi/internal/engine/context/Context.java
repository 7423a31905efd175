package jmpi.internal.engine.context;

import java.util.Arrays;
import java.util.stream.IntStream;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.operation.WaitTarget;
import org.jspecify.annotations.Nullable;

/** A communicator as the engine sees it: an id that its messages carry, and each rank's index in the process table. */
public final class Context implements WaitTarget {
    /** A communicator's own id is for the user's messages; these offsets give the ids for its collectives. */
    public static final int COLLECTIVES = 1;

    public static final int ON_HOST = 2;
    public static final int AMONG_LEADERS = 3;
    /** The first of four more ids, for what the library itself sends among the same ranks. */
    public static final int INTERNAL = 4;

    /** The ids on which partitioned calls find each other, and on which their data travels. */
    public static final int PARTITION_SETUP = 8;

    public static final int PARTITIONS = 12;

    public static final int IDS_PER_COMMUNICATOR = 16;

    public final long id;
    private final ContextIds ids;
    public final int rank;

    /** The peer number of each of its ranks. It must not be changed. */
    public final int[] peers;
    /** Null unless this is a {@link #subset}. */
    private final int @Nullable [] communicatorRanks;

    /** For an inter-communicator, {@code rank} is in the local group and {@code peers} are the remote group. */
    public Context(ContextIds ids, long id, int rank, int[] peers) {
        this(ids, id, rank, peers, null);
    }

    private Context(ContextIds ids, long id, int rank, int[] peers, int @Nullable [] communicatorRanks) {
        this.ids = ids;
        this.id = id;
        this.rank = rank;
        this.peers = peers;
        this.communicatorRanks = communicatorRanks;
    }

    public Context withId(long newId) {
        return new Context(ids, newId, rank, peers, communicatorRanks);
    }

    public Context forCollectives() {
        return withId(id + COLLECTIVES);
    }

    /** Returns the context of some members, given in rising order, among which this rank is. */
    public Context subset(int idOffset, int[] members) {
        return new Context(
                ids,
                id + idOffset,
                Arrays.binarySearch(members, rank),
                IntStream.of(members).map(this::peer).toArray(),
                members);
    }

    /** Returns a communicator's own id, given any of its ids. */
    public static long communicatorOf(long id) {
        return id - id % IDS_PER_COMMUNICATOR;
    }

    public static boolean isForUser(long id) {
        return id % IDS_PER_COMMUNICATOR == 0;
    }

    public static boolean isForCollectives(long id) {
        return id % INTERNAL != 0;
    }

    public String name() {
        return ids.nameOf(id);
    }

    @Override
    public long context() {
        return id;
    }

    @Override
    public int[] candidates() {
        return peers;
    }

    @Override
    public boolean involvesAllMembers() {
        return true;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return peers.length;
    }

    /** Returns each rank's index in the process table. The array must not be changed. */
    public int[] peers() {
        return peers;
    }

    /** Returns a rank's index in the process table. */
    public int peer(int member) {
        return peers[member];
    }

    /** Returns a member's rank in the whole communicator, for error messages. It differs in a {@link #subset}. */
    public int communicatorRank(int member) {
        return communicatorRanks == null ? member : communicatorRanks[member];
    }

    /** Returns the one peer besides {@code self} that a message can come from, or {@link Ranks#ANY}. */
    public int onlyPeer(int self) {
        if (peers.length == 2 && (peers[0] == self || peers[1] == self)) {
            return peers[0] + peers[1] - self;
        }
        return peers.length == 1 ? peers[0] : Ranks.ANY;
    }
}
