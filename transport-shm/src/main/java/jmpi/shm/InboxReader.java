package jmpi.shm;

import java.lang.invoke.VarHandle;
import java.util.function.LongPredicate;
import jmpi.ffi.RawMemory;
import jmpi.internal.spi.PacketSink;

/** The owner's end of an {@link Inbox}. */
final class InboxReader {
    private final long inbox;
    private long head;

    InboxReader(long inbox) {
        this.inbox = inbox;
        this.head = RawMemory.getLong(inbox + Inbox.HEAD);
    }

    boolean poll(PacketSink sink) {
        long cell = Inbox.cell(inbox, head);
        long header = RawMemory.getLongAcquire(cell);
        if (!Inbox.isFor(header, head)) {
            return false;
        }
        int bytes = Inbox.bytes(header);
        if (!Inbox.fitsCell(bytes)) {
            // It differs only after a skipped cell, whose length nobody knows.
            head = RawMemory.getLong(cell + Inbox.PAYLOAD);
        }
        try {
            if (Inbox.source(header) != Inbox.NO_SOURCE) {
                sink.onPacket(
                        Inbox.source(header),
                        RawMemory.getLong(cell + Inbox.CONTROL),
                        RawMemory.getLong(cell + Inbox.SUBJECT),
                        Inbox.payload(inbox, head, bytes),
                        bytes);
            }
        } finally {
            head = Inbox.after(head, bytes);
            RawMemory.putLongRelease(inbox + Inbox.HEAD, head);
        }
        return true;
    }

    /** Tells whether no packet is waiting or being written. */
    boolean isEmpty() {
        return Inbox.cells(RawMemory.getLongVolatile(inbox + Inbox.TAIL)) == Inbox.cells(head);
    }

    /** Passes over the oldest cell if it is claimed and unwritten, and a test of its position says that it stays so. */
    void skipIfAbandoned(LongPredicate isAbandoned) {
        if (!isEmpty() && !isWritten() && isAbandoned.test(head) && !isWritten()) {
            RawMemory.putLongRelease(Inbox.cell(inbox, head), Inbox.header(head, Inbox.NO_SOURCE, 0));
        }
    }

    void arm() {
        RawMemory.putIntVolatile(inbox + Inbox.ASLEEP, 1);
        VarHandle.fullFence();
    }

    private boolean isWritten() {
        return Inbox.isFor(RawMemory.getLongAcquire(Inbox.cell(inbox, head)), head);
    }
}
