package jmpi.shm;

import jmpi.ffi.RawMemory;
import jmpi.internal.transport.spi.PacketSink;

/** The receiver's end of a {@link Lane}. */
final class LaneReader {
    /** Where the next record lies. */
    long record;

    /** The next record's header without its length. It matches only once all earlier inbox packets are delivered. */
    long expected = 1L << Lane.POSITION_SHIFT;

    private final long lane;
    private final int source;
    private int head;

    /** How many of the source's packets have been taken from the inbox since the lane was opened. */
    private char inboxPackets;

    LaneReader(long lane, int source) {
        this.lane = lane;
        this.source = source;
        this.record = lane + Lane.RECORDS;
    }

    /** Delivers the next record, whose header has been found as expected. */
    void deliver(int bytes, PacketSink sink) {
        long delivered = record;
        int start = head;
        head = Lane.after(start, bytes);
        record = lane + Lane.RECORDS + (head & (Lane.RING_BYTES - 1));
        expected = (long) (head + 1) << Lane.POSITION_SHIFT | (long) inboxPackets << Lane.COUNT_SHIFT;
        sink.onPacket(
                source,
                RawMemory.getLong(delivered + Lane.CONTROL),
                RawMemory.getLong(delivered + Lane.SUBJECT),
                delivered + Lane.PAYLOAD,
                bytes);
        if (((head ^ start) & -(Lane.RING_BYTES / 4)) != 0) {
            RawMemory.putLongRelease(lane + Lane.HEAD, head);
        }
    }

    /** Counts the source's next inbox packet as delivered, or returns false if an earlier one waits in this lane. */
    boolean admitInboxPacket() {
        if ((RawMemory.getLongAcquire(record) & ~Lane.BYTES_MASK) == expected) {
            return false;
        }
        inboxPackets++;
        expected = (long) (head + 1) << Lane.POSITION_SHIFT | (long) inboxPackets << Lane.COUNT_SHIFT;
        return true;
    }

    boolean isEmpty() {
        return (int) (RawMemory.getLongAcquire(record) >> Lane.POSITION_SHIFT) != head + 1;
    }
}
