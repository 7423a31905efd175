package jmpi.internal.context;

import java.util.HashMap;
import java.util.Map;
import jmpi.MpiException;
import jmpi.internal.p2p.Packets;
import org.jspecify.annotations.Nullable;

/**
 * Makes and names the ids that keep communicators' messages apart.
 *
 * <p>An id is a serial number paired with the rank that proposed it, so ranks need no agreement on what is free, and
 * threads can make communicators at the same time. A freed communicator leaves nothing behind, and a late message never
 * meets a reused id. In a job of 16,000 ranks, each can make 2 billion communicators.
 */
public final class ContextIds {
    public static final long WORLD = 0;
    public static final long SELF = Context.IDS_PER_COMMUNICATOR;

    private final Map<Long, String> names = new HashMap<>(Map.of(WORLD, "world", SELF, "self"));
    private final Map<Long, int[]> members = new HashMap<>();
    private final int self;
    private final long idsPerSerial;
    private long serial;

    public ContextIds(int self, int ranks) {
        this.self = self;
        this.idsPerSerial = (ranks + 1L) * Context.IDS_PER_COMMUNICATOR;
    }

    /** Returns an id that no rank of the job has proposed or will propose again. */
    public long propose() {
        if (serial + 2 > (1L << Packets.SIGNATURE_SHIFT) / idsPerSerial) {
            throw new MpiException(
                    MpiException.Reason.STATE, "this rank has made " + serial + " communicators, which is the limit");
        }
        return ++serial * idsPerSerial + (long) self * Context.IDS_PER_COMMUNICATOR;
    }

    /** Names a communicator by any of its ids. Unless the user has named it, the name is the same on all its ranks. */
    public String nameOf(long id) {
        String name = names.get(Context.communicatorOf(id));
        return name == null ? "communicator " + id / idsPerSerial : name;
    }

    public void name(long id, String name) {
        names.put(id, name);
    }

    /** Notes the peers that take part in a communicator's collectives. */
    public void register(long id, int[] peers) {
        members.put(id, peers);
    }

    /** Returns those peers, given any of a communicator's ids, or null if it was freed. */
    public int @Nullable [] membersOf(long id) {
        return members.get(Context.communicatorOf(id));
    }

    public void forget(long id) {
        members.remove(id);
        names.remove(id);
    }
}
