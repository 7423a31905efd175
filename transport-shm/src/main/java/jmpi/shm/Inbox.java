package jmpi.shm;

import jmpi.ffi.RawMemory;
import jmpi.internal.transport.spi.Transport;

/**
 * A rank's incoming packets: a queue with many writers and one reader. One queue for all senders, and a fixed number of
 * {@link Lane}s for the busiest, bound a poll's cost and a rank's memory at any number of ranks.
 *
 * <pre>
 * | tail | head | asleep | claim | closed | doorbell | lanes left | cells ... | bulk ring ... | lanes ... |
 *
 * cell:      | header | control | subject | payload if it fits, else the position that was claimed |
 * header:     | cell number + 1 : 26 | source : 22 | payload bytes : 16 |
 * position:  | cells : 32 | bulk bytes : 32 |                 both count up, and wrap
 * </pre>
 *
 * <p>A writer claims a cell, and room in the bulk ring if it needs any, by one compare-and-set of the tail. The header,
 * written last, hands the packet over, so a short message costs the reader one cache line.
 *
 * <p>Before it claims, a writer notes the cell in its own inbox's claim word. If it dies before the header is written,
 * the reader can thus tell, and skips the cell.
 */
final class Inbox {
    static final int MAX_PAYLOAD_BYTES = Transport.MAX_PAYLOAD_BYTES;

    static final int TAIL = 0;
    static final int HEAD = RawMemory.PADDING_BYTES;
    static final int ASLEEP = 2 * RawMemory.PADDING_BYTES;
    static final int CLAIM = 3 * RawMemory.PADDING_BYTES;
    static final int CLOSED = 4 * RawMemory.PADDING_BYTES;

    /** One more than the descriptor of the reader's doorbell, or 0 while it sleeps on a futex. */
    static final int DOORBELL = 5 * RawMemory.PADDING_BYTES;
    /** How many of the reader's {@link Lane}s no writer has taken. It goes on falling below 0. */
    static final int LANES_LEFT = 6 * RawMemory.PADDING_BYTES;

    /** Enough for the 26 neighbours of a cell in three dimensions. Each one in use lengthens a poll. */
    static final int MAX_LANES = 32;

    /** A payload length that marks a packet as announcing a new lane. The control word holds the lane's number. */
    static final int LANE_OPENED = 0xFFFF;

    /** Where the first page has room for words that are not the inbox's. */
    static final int SPARE_WORDS = 7 * RawMemory.PADDING_BYTES;

    static final int CONTROL = 8;
    static final int SUBJECT = 16;
    /** The source of a packet whose writer could not fill it. */
    static final int NO_SOURCE = (1 << 22) - 1;

    static final int PAYLOAD = 24;
    static final int CELLS = 1024;
    private static final int CELL_BYTES = 256;

    /**
     * Larger than a core's own caches. Overwriting lines that the reader still holds there takes twice as long when the
     * two cores share no cache.
     */
    static final int BULK_BYTES = 4 << 20;

    private static final int FIRST_CELL = 4096;
    private static final int BULK = FIRST_CELL + CELLS * CELL_BYTES;
    static final int NUMBER_SHIFT = 38;
    private static final int SOURCE_SHIFT = 16;

    private static final int LANES = BULK + BULK_BYTES;

    private Inbox() {}

    static long bytesWithLanes(int lanes) {
        return LANES + (long) lanes * Lane.BYTES;
    }

    static long lane(long inbox, int number) {
        return inbox + bytesWithLanes(number);
    }

    /**
     * Returns the position that follows a packet. A payload never wraps round the ring's end; it skips to the start.
     */
    static long after(long position, int payloadBytes) {
        int bulk = (int) position;
        if (!fitsCell(payloadBytes)) {
            bulk = bulkStart(bulk, payloadBytes) + (int) RawMemory.alignUp(payloadBytes, RawMemory.CACHE_LINE_BYTES);
        }
        return (long) (cells(position) + 1) << Integer.SIZE | Integer.toUnsignedLong(bulk);
    }

    /** Tells whether the inbox has room up to a new tail. An unsigned compare makes a stale head read as "no room". */
    static boolean hasRoom(long head, long tail) {
        return Integer.compareUnsigned(cells(tail) - cells(head), CELLS) <= 0
                && Integer.compareUnsigned((int) tail - (int) head, BULK_BYTES) <= 0;
    }

    static long cell(long inbox, long position) {
        return inbox + FIRST_CELL + (long) (cells(position) & (CELLS - 1)) * CELL_BYTES;
    }

    static long payload(long inbox, long position, int bytes) {
        return fitsCell(bytes)
                ? cell(inbox, position) + PAYLOAD
                : inbox + BULK + (bulkStart((int) position, bytes) & (BULK_BYTES - 1));
    }

    static long header(long position, int source, int bytes) {
        return (cells(position) + 1L) << NUMBER_SHIFT | (long) source << SOURCE_SHIFT | bytes;
    }

    /** Returns a claim word, which is never 0. */
    static long claim(int reader, long position) {
        return (reader + 1L) << Integer.SIZE | Integer.toUnsignedLong(cells(position));
    }

    static boolean isFor(long header, long position) {
        return (header ^ header(position, 0, 0)) >>> NUMBER_SHIFT == 0;
    }

    static int source(long header) {
        return (int) (header >>> SOURCE_SHIFT) & NO_SOURCE;
    }

    static int bytes(long header) {
        return (char) header;
    }

    static boolean fitsCell(int payloadBytes) {
        return payloadBytes <= CELL_BYTES - PAYLOAD || payloadBytes == LANE_OPENED;
    }

    static int cells(long position) {
        return (int) (position >>> Integer.SIZE);
    }

    private static int bulkStart(int bulk, int bytes) {
        int left = BULK_BYTES - (bulk & (BULK_BYTES - 1));
        return bytes <= left ? bulk : bulk + left;
    }
}
