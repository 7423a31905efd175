package jmpi.internal.coll.shm;

import java.lang.invoke.VarHandle;
import jmpi.ffi.RawMemory;
import jmpi.internal.spi.HostMemory;

/**
 * One rank's segment in its shared heap. Only the owner writes it, but for the set of ranks that have let go of it.
 *
 * <pre>
 * | last round finished | ranks that let go | slot 0 | ... | slot 3 |     each on lines of its own
 *
 * slot:  | round | signature | location of data posted by reference | call signature | staged data ... |
 * </pre>
 *
 * <p>Round r uses slot r mod 4, so a rank can be that far ahead of its readers. Short data shares a cache line with the
 * round number that announces it.
 */
public final class SegmentLayout {
    /** The most that a round can carry. */
    static final int DATA_BYTES = 128 << 10;

    static final int SLOTS = 4;

    private static final int FINISHED = 0;
    private static final int DETACHED = RawMemory.PADDING_BYTES;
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

    /** The set has a bit for each. */
    static final int MAX_RANKS = RawMemory.PADDING_BYTES * Byte.SIZE;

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

    /** Each rank does it once. */
    static void detach(long segment, int member) {
        RawMemory.getAndAddLong(detachedWord(segment, member), 1L << member);
    }

    static boolean hasDetached(long segment, int member) {
        return (RawMemory.getLongAcquire(detachedWord(segment, member)) & 1L << member) != 0;
    }

    private static long detachedWord(long segment, int member) {
        return segment + DETACHED + (long) (member / Long.SIZE) * Long.BYTES;
    }

    private static long slot(long segment, long round) {
        return segment + FIRST_SLOT + (round & (SLOTS - 1)) * SLOT_BYTES;
    }
}
