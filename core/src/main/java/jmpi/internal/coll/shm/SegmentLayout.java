package jmpi.internal.coll.shm;

import java.lang.invoke.VarHandle;
import jmpi.ffi.RawMemory;
import jmpi.internal.spi.HostMemory;

/**
 * One rank's segment in its shared heap. Only the owner writes it.
 *
 * <pre>
 * | last round finished | token | slot 0 | ... | slot 3 |     each on lines of its own
 *
 * slot:  | round | signature | location of data posted by reference | call signature | staged data ... |
 * </pre>
 *
 * <p>Round r uses slot r mod 4, so a rank can be that far ahead of its readers. Short data shares a cache line with the
 * round number that announces it.
 *
 * <p>The token is a random number that stands there for as long as the owner reads the others' segments. A team's
 * rounds count from a random number too. So a rank may look at a segment that has been freed and reused: it finds
 * neither the token nor a post.
 */
public final class SegmentLayout {
    /** The most that a round can carry. */
    static final int DATA_BYTES = 128 << 10;

    static final int SLOTS = 4;

    private static final int FINISHED = 0;
    private static final int TOKEN = RawMemory.PADDING_BYTES;
    private static final int FIRST_SLOT = 2 * RawMemory.PADDING_BYTES;
    private static final int SLOT_BYTES = DATA_BYTES + RawMemory.PADDING_BYTES;
    private static final int SIGNATURE = 8;
    private static final int LOCATION = 16;
    private static final int CALL = 24;
    private static final int DATA = 32;

    /** As a call signature, says that data posted by reference may have changed under its readers. */
    static final int REVOKED = 0;

    /** As {@link #REVOKED}, because a member has died or the communicator was revoked. */
    static final int REVOKED_FOR_FAULT = -1;

    public static final int BYTES = FIRST_SLOT + SLOTS * SLOT_BYTES;

    private SegmentLayout() {}

    public static void announce(long segment, long round, long signature, int call, long location) {
        long slot = slot(segment, round);
        RawMemory.putInt(slot + CALL, call);
        RawMemory.putLong(slot + SIGNATURE, signature);
        RawMemory.putLong(slot + LOCATION, location);
        RawMemory.putLongRelease(slot, round);
    }

    public static boolean isAnnounced(long segment, long round) {
        return RawMemory.getLongAcquire(slot(segment, round)) == round;
    }

    public static long signature(long segment, long round) {
        return RawMemory.getLong(slot(segment, round) + SIGNATURE);
    }

    static int call(long segment, long round) {
        return RawMemory.getInt(slot(segment, round) + CALL);
    }

    /** A reader that finds the reference unrevoked after reading has read what was posted. */
    static void revokeReferences(long segment, int why) {
        for (int round = 0; round < SLOTS; round++) {
            if (location(segment, round) != HostMemory.NOT_SHARED) {
                RawMemory.putIntVolatile(slot(segment, round) + CALL, why);
            }
        }
        VarHandle.fullFence();
    }

    static long location(long segment, long round) {
        return RawMemory.getLong(slot(segment, round) + LOCATION);
    }

    public static long data(long segment, long round) {
        return slot(segment, round) + DATA;
    }

    static void finish(long segment, long round) {
        RawMemory.putLongRelease(segment + FINISHED, round);
    }

    static long finished(long segment) {
        return RawMemory.getLongAcquire(segment + FINISHED);
    }

    /** Zero says that the owner has let go of the others' segments. */
    static void setToken(long segment, long token) {
        RawMemory.putLongRelease(segment + TOKEN, token);
    }

    static long token(long segment) {
        return RawMemory.getLongAcquire(segment + TOKEN);
    }

    private static long slot(long segment, long round) {
        return segment + FIRST_SLOT + (round & (SLOTS - 1)) * SLOT_BYTES;
    }
}
