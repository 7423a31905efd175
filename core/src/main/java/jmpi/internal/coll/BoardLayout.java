package jmpi.internal.coll;

import java.lang.invoke.VarHandle;
import jmpi.ffi.RawMemory;
import jmpi.internal.spi.HostMemory;

/**
 * One rank's board in its shared heap. Only the owner writes it, but for the count of ranks that have let go of it.
 *
 * <pre>
 * | last round finished | ranks that let go | slot 0 | ... | slot 3 |     each on lines of its own
 *
 * slot:  | round | signature | location of lent data | call signature | staged data ... |
 * </pre>
 *
 * <p>Round r uses slot r mod 4, so a rank can be that far ahead of its readers. Short data shares a cache line with the
 * round number that announces it.
 */
public final class BoardLayout {
    /** The most that a round can carry. */
    static final int DATA_BYTES = 128 << 10;

    static final int SLOTS = 4;

    private static final int FINISHED = 0;
    private static final int LET_GO = RawMemory.PADDING_BYTES;
    private static final int FIRST_SLOT = 2 * RawMemory.PADDING_BYTES;
    private static final int SLOT_BYTES = DATA_BYTES + RawMemory.PADDING_BYTES;
    private static final int SIGNATURE = 8;
    private static final int LOCATION = 16;
    private static final int CALL = 24;
    private static final int DATA = 32;

    /** As a call signature, says that lent data may have changed under its readers. */
    static final int REVOKED = 0;

    public static final int BYTES = FIRST_SLOT + SLOTS * SLOT_BYTES;

    private BoardLayout() {}

    public static void announce(long board, long round, long signature, int call, long location) {
        long slot = slot(board, round);
        RawMemory.putInt(slot + CALL, call);
        RawMemory.putLong(slot + SIGNATURE, signature);
        RawMemory.putLong(slot + LOCATION, location);
        RawMemory.putLongRelease(slot, round);
    }

    public static boolean isAnnounced(long board, long round) {
        return RawMemory.getLongAcquire(slot(board, round)) == round;
    }

    public static long signature(long board, long round) {
        return RawMemory.getLong(slot(board, round) + SIGNATURE);
    }

    static int call(long board, long round) {
        return RawMemory.getInt(slot(board, round) + CALL);
    }

    /** A reader that finds its loan unrevoked after reading has read what was lent. */
    static void revokeLoans(long board) {
        for (int round = 0; round < SLOTS; round++) {
            if (location(board, round) != HostMemory.NOT_SHARED) {
                RawMemory.putIntVolatile(slot(board, round) + CALL, REVOKED);
            }
        }
        VarHandle.fullFence();
    }

    static long location(long board, long round) {
        return RawMemory.getLong(slot(board, round) + LOCATION);
    }

    public static long data(long board, long round) {
        return slot(board, round) + DATA;
    }

    static void finish(long board, long round) {
        RawMemory.putLongRelease(board + FINISHED, round);
    }

    static long finished(long board) {
        return RawMemory.getLongAcquire(board + FINISHED);
    }

    static void letGo(long board) {
        RawMemory.getAndAddLong(board + LET_GO, 1);
    }

    static long ranksThatLetGo(long board) {
        return RawMemory.getLongAcquire(board + LET_GO);
    }

    private static long slot(long board, long round) {
        return board + FIRST_SLOT + (round & (SLOTS - 1)) * SLOT_BYTES;
    }
}
