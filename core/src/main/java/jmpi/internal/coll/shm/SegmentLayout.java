package jmpi.internal.coll.shm;

import java.lang.invoke.VarHandle;
import jmpi.ffi.RawMemory;

/**
 * One rank's segment in its shared heap. Only the owner writes it.
 *
 * <pre>
 * | last round finished | token | slot 0 | ... | slot 3 |     each on lines of its own
 *
 * slot:  | round | signature | location of data posted by reference | staged data ... |
 * </pre>
 *
 * <p>Round r uses slot r mod 4, so a rank can be that far ahead of its readers. Short data shares a cache line with the
 * round number that announces it.
 *
 * <p>The token is a random number that the owner clears when it stops reading the other ranks' segments. A team's
 * rounds count from a random number too. So a rank may look at a segment that has been freed and reused: it finds
 * neither the token nor a post.
 */
public final class SegmentLayout {
    /** The most that a round can carry. */
    static final int DATA_BYTES = 128 << 10;

    static final int SLOTS = 4;

    static final int FINISHED = 0;
    private static final int TOKEN = RawMemory.PADDING_BYTES;
    private static final int FIRST_SLOT = 2 * RawMemory.PADDING_BYTES;
    private static final int SLOT_BYTES = DATA_BYTES + RawMemory.PADDING_BYTES;
    static final int SIGNATURE = 8;
    static final int LOCATION = 16;
    static final int DATA = 32;

    /** The bit of a signature that says that the post is by reference. */
    static final long BY_REFERENCE = 1;

    /** As a location, says that data posted by reference may have changed under its readers. */
    static final long REVOKED = -2;

    /** As {@link #REVOKED}, because a member has died or the communicator was revoked. */
    static final long REVOKED_FOR_FAULT = -3;

    public static final int BYTES = FIRST_SLOT + SLOTS * SLOT_BYTES;

    private SegmentLayout() {}

    /** Publishes a post in the slot at address {@code slot}. Its data or location must have been written already. */
    public static void announce(long slot, long round, long signature) {
        RawMemory.putLong(slot + SIGNATURE, signature);
        RawMemory.putLongRelease(slot, round);
    }

    /**
     * Marks all of a segment's posts by reference as invalid. Readers check the location again after reading, and so
     * notice if the buffer may have changed meanwhile.
     */
    static void revokeReferences(long segment, long why) {
        for (int round = 0; round < SLOTS; round++) {
            RawMemory.putLongRelease(segment + slot(round) + LOCATION, why);
        }
        VarHandle.fullFence();
    }

    /** Zero says that the owner has let go of the others' segments. */
    static void setToken(long segment, long token) {
        RawMemory.putLongRelease(segment + TOKEN, token);
    }

    static long token(long segment) {
        return RawMemory.getLongAcquire(segment + TOKEN);
    }

    /** Returns where a round's slot lies in each segment. */
    public static long slot(long round) {
        return FIRST_SLOT + (round & (SLOTS - 1)) * SLOT_BYTES;
    }
}
