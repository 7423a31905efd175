package jmpi.shm;

import jmpi.ffi.RawMemory;

/**
 * A ring that carries one rank's short packets to one other. Unlike the {@link Inbox} it has a single writer, which
 * needs no atomic instruction, and it is small enough to stay in the caches.
 *
 * <pre>
 * | head | records ... | room for the last record to run over |
 *
 * record:  | header | control | subject | payload ... |                  each starts a cache line
 * header:  | position + 1 : 32 | packets sent by the inbox : 16 | payload bytes : 16 |
 * </pre>
 *
 * <p>Positions count bytes, and wrap. The reader spins on the next record's header, which is written last. It stores
 * its position in the head now and then, and the writer looks there only when it runs out of room.
 *
 * <p>A packet that is too long, or finds no room, goes by the inbox. The count in each header keeps the two in order.
 */
final class Lane {
    static final int RING_BYTES = 32 << 10;

    /**
     * A longer payload is faster by the inbox, whose writer does not have to take lines back from the reader's cache.
     */
    static final int MAX_PAYLOAD_BYTES = 4 << 10;

    static final int HEAD = 0;
    static final int RECORDS = RawMemory.PADDING_BYTES;
    static final int CONTROL = 8;
    static final int SUBJECT = 16;
    static final int PAYLOAD = 24;

    static final int POSITION_SHIFT = 32;
    static final int COUNT_SHIFT = 16;
    static final long BYTES_MASK = (1 << COUNT_SHIFT) - 1;
    static final int BYTES = RECORDS + RING_BYTES + MAX_PAYLOAD_BYTES + RawMemory.PADDING_BYTES;

    private Lane() {}

    /** Returns the position that follows a record. */
    static int after(int position, int payloadBytes) {
        int length = (PAYLOAD + payloadBytes + RawMemory.CACHE_LINE_BYTES - 1) & -RawMemory.CACHE_LINE_BYTES;
        return (position & (RING_BYTES - 1)) + length < RING_BYTES
                ? position + length
                : (position | (RING_BYTES - 1)) + 1;
    }
}
