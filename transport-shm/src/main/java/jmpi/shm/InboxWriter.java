package jmpi.shm;

import jmpi.ffi.Doorbell;
import jmpi.ffi.Futex;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.OutboundCopier;
import org.jspecify.annotations.Nullable;

/** One rank's way into another's {@link Inbox}. */
final class InboxWriter {
    private final long inbox;
    private final int source;
    /** Set if the reader sleeps on descriptors and not on the futex. */
    private final @Nullable Doorbell doorbell;
    /** The reader's position when last looked at. Looking takes its cache line away, so that is done only for room. */
    private long knownHead;

    final OutboundCopier copier = new OutboundCopier();

    InboxWriter(long inbox, int source) {
        this(inbox, source, null);
    }

    InboxWriter(long inbox, int source, @Nullable Doorbell doorbell) {
        this.doorbell = doorbell;
        this.inbox = inbox;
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
                return false;
            }
        } while (!Inbox.hasRoom(knownHead, next) || !RawMemory.compareAndSetLong(inbox + Inbox.TAIL, position, next));

        long cell = Inbox.cell(inbox, position);
        int filledBy = Inbox.NO_SOURCE;
        try {
            copier.copy(payload, offset, Inbox.payload(inbox, position, bytes), bytes);
            filledBy = source;
        } finally {
            RawMemory.putLong(cell + Inbox.CONTROL, control);
            RawMemory.putLong(cell + Inbox.SUBJECT, subject);
            RawMemory.putLongRelease(cell, Inbox.header(position, filledBy, bytes));
            // The claim was the fence: a reader that armed too late to be seen here sees the tail, and stays awake.
            wake();
        }
        return true;
    }

    void wake() {
        if (RawMemory.getIntVolatile(inbox + Inbox.ASLEEP) != 0) {
            RawMemory.putIntVolatile(inbox + Inbox.ASLEEP, 0);
            if (doorbell == null) {
                Futex.wakeOne(inbox + Inbox.ASLEEP);
            } else {
                doorbell.ring();
            }
        }
    }
}
