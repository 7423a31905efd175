package jmpi.internal.engine.context;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * Makes and names the ids that keep communicators' messages apart.
 *
 * <p>An id is a serial number paired with the rank that proposed it, so ranks need no agreement on what is free, and
 * threads can make communicators at the same time. A freed communicator leaves nothing behind, and a late message never
 * meets a reused id. In a job of 16,000 ranks, each can make 500 million communicators.
 *
 * <p>Ranks of different jobs share no numbering. Once a rank has met another job, it draws 43 random bits instead, in a
 * half of the ids that serial numbers never reach.
 */
public final class ContextIds {
    public static final long WORLD = 0;
    public static final long SELF = Context.IDS_PER_COMMUNICATOR;

    /** How many bits an id has. */
    public static final int BITS = 48;

    private static final long FIRST_RANDOM = 1L << (BITS - 1);

    private final Map<Long, String> names = new HashMap<>(Map.of(WORLD, "world", SELF, "self"));
    private final Map<Long, int[]> members = new HashMap<>();
    private final int self;
    private final long idsPerSerial;
    private long serial;
    private boolean spansJobs;

    public ContextIds(int self, int ranks) {
        this.self = self;
        this.idsPerSerial = (ranks + 1L) * Context.IDS_PER_COMMUNICATOR;
    }

    /** Makes all further ids fit for communicators that hold ranks of other jobs. */
    public void spanJobs() {
        spansJobs = true;
    }

    /** Returns an id for a communicator that holds ranks of several jobs. */
    public static long drawRandom() {
        return from(UUID.randomUUID());
    }

    public static long from(UUID random) {
        return Context.communicatorOf(FIRST_RANDOM | (random.getLeastSignificantBits() & (FIRST_RANDOM - 1)));
    }

    /** Returns an id that no rank of the job has proposed or will propose again. */
    public long propose() {
        if (spansJobs) {
            return drawRandom();
        }
        if (serial + 2 > FIRST_RANDOM / idsPerSerial) {
            throw new MpiException(
                    MpiException.Reason.STATE, "this rank has made " + serial + " communicators, which is the limit");
        }
        return ++serial * idsPerSerial + (long) self * Context.IDS_PER_COMMUNICATOR;
    }

    /** Names a communicator by any of its ids. Unless the user has named it, the name is the same on all its ranks. */
    public String nameOf(long id) {
        String name = names.get(Context.communicatorOf(id));
        if (name != null) {
            return name;
        }
        return "communicator " + (id < FIRST_RANDOM ? id / idsPerSerial : (char) (id / Context.IDS_PER_COMMUNICATOR));
    }

    public void name(long id, String name) {
        names.put(id, name);
    }

    /** Notes the peers that take part in a communicator's collectives. */
    public void register(long id, int[] peers) {
        members.put(id, peers);
    }

    /** Returns the peers given to {@link #register}, by any of a communicator's ids, or null if it was freed. */
    public int @Nullable [] membersOf(long id) {
        return members.get(Context.communicatorOf(id));
    }

    public void forget(long id) {
        members.remove(id);
        names.remove(id);
    }
}
