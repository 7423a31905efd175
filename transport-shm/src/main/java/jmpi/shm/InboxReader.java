package jmpi.shm;

import java.lang.invoke.VarHandle;
import jmpi.ffi.Doorbell;
import jmpi.ffi.Futex;
import jmpi.ffi.RawMemory;
import jmpi.internal.spi.PacketSink;

/** The owner's end of an {@link Inbox}. */
final class InboxReader {
    private final long inbox;
    private final long timespec;
    private long head;

    InboxReader(long inbox) {
        this.inbox = inbox;
        this.head = RawMemory.getLong(inbox + Inbox.HEAD);
        this.timespec = inbox + Inbox.ASLEEP + RawMemory.CACHE_LINE_BYTES;
    }

    boolean poll(PacketSink sink) {
        long cell = Inbox.cell(inbox, head);
        long header = RawMemory.getLongAcquire(cell);
        if (!Inbox.isFor(header, head)) {
            return false;
        }
        int bytes = Inbox.bytes(header);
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
        return RawMemory.getLongVolatile(inbox + Inbox.TAIL) == head;
    }

    void arm() {
        RawMemory.putIntVolatile(inbox + Inbox.ASLEEP, 1);
        VarHandle.fullFence();
    }

    void sleep(long timeoutNs) {
        if (isEmpty()) {
            Futex.await(inbox + Inbox.ASLEEP, 1, timeoutNs, timespec);
        } else {
            Thread.yield();
        }
    }

    void sleep(long timeoutNs, Doorbell doorbell, int descriptor) {
        // A ring stays in the doorbell until it is heard, so none is lost after this look.
        if (isEmpty()) {
            doorbell.await(descriptor, timeoutNs);
        } else {
            Thread.yield();
        }
    }
}
