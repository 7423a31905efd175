package jmpi.shm;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;

/** One rank's way into another's {@link Inbox}. */
final class InboxWriter {
    final long inbox;
    /** This rank's peer number at the reader. */
    final int source;

    private final int reader;
    private final long claimWord;
    final Wakeup wakeup;
    /** The reader's position when last read. It is read only when room runs out, since that moves its cache line. */
    private long knownHead;

    /** Writes to a reader of rank 0 that sleeps on a futex, and leaves its claims in that reader's inbox. */
    InboxWriter(long inbox, int source) {
        this(inbox, 0, new Wakeup.ByFutex(inbox), inbox, source);
    }

    InboxWriter(long inbox, int reader, Wakeup wakeup, long ownInbox, int source) {
        this.inbox = inbox;
        this.reader = reader;
        this.wakeup = wakeup;
        this.claimWord = ownInbox + Inbox.CLAIM;
        this.source = source;
    }

    boolean trySend(long control, long subject, Memory payload, long offset, int bytes) {
        long position;
        long next;
        do {
            position = RawMemory.getLongVolatile(inbox + Inbox.TAIL);
            next = Inbox.after(position, bytes);
            if (!Inbox.hasRoom(knownHead, next)) {
                knownHead = RawMemory.getLongAcquire(inbox + Inbox.HEAD);
            }
            if (!Inbox.hasRoom(knownHead, next) && position == RawMemory.getLongVolatile(inbox + Inbox.TAIL)) {
                RawMemory.putLongRelease(claimWord, 0);
                return false;
            }
            RawMemory.putLongRelease(claimWord, Inbox.claim(reader, position));
        } while (!Inbox.hasRoom(knownHead, next) || !RawMemory.compareAndSetLong(inbox + Inbox.TAIL, position, next));

        long cell = Inbox.cell(inbox, position);
        int filledBy = Inbox.NO_SOURCE;
        try {
            if (!Inbox.fitsCell(bytes)) {
                RawMemory.putLong(cell + Inbox.PAYLOAD, position);
            }
            if (bytes != Inbox.LANE_OPENED) {
                payload.copyToAddress(offset, Inbox.payload(inbox, position, bytes), bytes);
            }
            filledBy = source;
        } finally {
            RawMemory.putLong(cell + Inbox.CONTROL, control);
            RawMemory.putLong(cell + Inbox.SUBJECT, subject);
            RawMemory.putLongRelease(cell, Inbox.header(position, filledBy, bytes));
            // The compare-and-set was a full fence: a reader that arms later sees the new tail, and stays awake.
            wake();
        }
        return true;
    }

    void wake() {
        if (RawMemory.getIntVolatile(inbox + Inbox.ASLEEP) != 0) {
            RawMemory.putIntVolatile(inbox + Inbox.ASLEEP, 0);
            wakeup.wake();
        }
    }
}
