package jmpi.internal.services.rma;

import jmpi.ffi.RawMemory;

/**
 * The words that guard one rank's part of a window. They lie in its shared heap, where ranks of its host use them
 * directly, and its server does for the others.
 *
 * <p>The lock is a readers-writer ticket lock, so it is granted in the order asked for. Tickets and releases count
 * writers in their high half and readers in their low half; a carry acts as one more writer that holds nothing.
 */
public record WindowLock(long address) {
    public static final int BYTES = RawMemory.PADDING_BYTES + AtomicsLock.BYTES + GlobalLock.BYTES;

    private static final int TICKETS = 0;
    private static final int RELEASES = 8;
    private static final int LOCAL_WAITERS = 16;
    private static final int REMOTE_WAITERS = 24;
    private static final long WRITER = 1L << Integer.SIZE;

    long takeTicket(boolean exclusive) {
        return RawMemory.getAndAddLong(address + TICKETS, weight(exclusive));
    }

    /** Tells whether it is this ticket's turn, and so whether its owner holds the lock. */
    boolean tryEnter(long ticket, boolean exclusive) {
        long releases = RawMemory.getLongVolatile(address + RELEASES);
        return exclusive ? releases == ticket : releases >>> Integer.SIZE == ticket >>> Integer.SIZE;
    }

    void release(boolean exclusive) {
        RawMemory.getAndAddLong(address + RELEASES, weight(exclusive));
    }

    /** A waiter counts itself before testing the lock, and a releaser reads the count afterwards, so none is missed. */
    void addWaiters(boolean remote, int count) {
        RawMemory.getAndAddLong(address + (remote ? REMOTE_WAITERS : LOCAL_WAITERS), count);
    }

    boolean hasWaiters(boolean remote) {
        return RawMemory.getLongVolatile(address + (remote ? REMOTE_WAITERS : LOCAL_WAITERS)) != 0;
    }

    /** Returns the calling rank's handle to the {@link AtomicsLock}, which is stored after the ticket lock. */
    AtomicsLock atomicsLock(WindowContext window) {
        return new AtomicsLock(
                address + RawMemory.PADDING_BYTES,
                window.context().rank(),
                () -> window.progress().checkWhileSpinning(window.context()));
    }

    /** Returns this rank's global lock. Rank 0's guards the window; {@link GlobalLockClient} explains the others. */
    GlobalLock globalLock() {
        return new GlobalLock(address + RawMemory.PADDING_BYTES + AtomicsLock.BYTES);
    }

    private static long weight(boolean exclusive) {
        return exclusive ? WRITER : 1;
    }
}
