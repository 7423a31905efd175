package jmpi.shm;

import java.util.Arrays;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.stress.BlockRing;

/** An empty inbox, and packets whose every word tells which state and writer it belongs to. */
final class Mailbox {
    static final int INLINE_BYTES = 200;
    static final int BULK_BYTES = 512;
    static final int OLDEST = 9;
    static final int NOTHING = 0;
    static final int DAMAGED = -1;

    private static final BlockRing INBOXES = new BlockRing(Inbox.bytesWithLanes(0));
    private static final long THIRD_CELL = 2L << Integer.SIZE;

    private final BlockRing.Block block = INBOXES.next();
    InboxReader reader;
    private int received;

    Mailbox() {
        RawMemory.zero(block.address(), Inbox.cell(0, THIRD_CELL));
        reader = new InboxReader(block.address(), _ -> false);
    }

    /** Starts the queue at a position, with so many packets of an unknown writer waiting before it. */
    void moveTo(long position, int waiting) {
        for (long cell = -1; cell < 2; cell++) {
            RawMemory.putLong(
                    Inbox.cell(block.address(), position + (cell << Integer.SIZE)),
                    Inbox.header(THIRD_CELL << 4, 0, 0));
        }
        long head = position - ((long) waiting << Integer.SIZE);
        RawMemory.putLong(block.address() + Inbox.TAIL, position);
        RawMemory.putLong(block.address() + Inbox.HEAD, head);
        reader = new InboxReader(block.address(), _ -> false);
    }

    /** Returns the source of the packet at a position, or {@link #NOTHING}. */
    int sourceAt(long position) {
        long header = RawMemory.getLongAcquire(Inbox.cell(block.address(), position));
        return Inbox.isFor(header, position) ? Inbox.source(header) : NOTHING;
    }

    /** Writes the packet that {@link #moveTo} left at the head. */
    void fillHead() {
        long head = RawMemory.getLong(block.address() + Inbox.HEAD);
        long cell = Inbox.cell(block.address(), head);
        RawMemory.putLong(cell + Inbox.CONTROL, word(OLDEST));
        RawMemory.putLong(cell + Inbox.SUBJECT, 0);
        RawMemory.putLong(cell, Inbox.header(head, OLDEST, 0));
    }

    /** Prepares a send, so that an actor does nothing else. Sources start at 1. */
    Runnable sender(int source, int bytes) {
        InboxWriter writer = new InboxWriter(block.address(), source);
        long word = word(source);
        long[] words = new long[bytes / Long.BYTES];
        Arrays.fill(words, word);
        Memory payload = ContiguousMemory.of(words);
        return () -> writer.trySend(word, bytes, payload, 0, bytes);
    }

    /** Returns the next packet's source, {@link #NOTHING} or {@link #DAMAGED}. */
    int receive() {
        received = NOTHING;
        reader.poll((source, control, subject, payload, bytes) -> {
            boolean intact = control == word(source) && subject == bytes;
            for (int at = bytes - Long.BYTES; at >= 0; at -= Long.BYTES) {
                intact &= RawMemory.getLong(payload + at) == word(source);
            }
            received = intact ? source : DAMAGED;
        });
        return received;
    }

    boolean isArmed() {
        return RawMemory.getIntVolatile(block.address() + Inbox.ASLEEP) != 0;
    }

    private long word(int source) {
        return block.serial() << Byte.SIZE | source;
    }
}
