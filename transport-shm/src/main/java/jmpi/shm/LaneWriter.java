package jmpi.shm;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.Endpoint;

/** Sends to one peer: by a {@link Lane} once it has sent often enough to take one, and otherwise by the inbox. */
final class LaneWriter implements Endpoint {
    /** Fewer would let the collectives with which a job starts take all of a rank's lanes. */
    private static final int PACKETS_BEFORE_LANE = 16;

    private final InboxWriter inbox;
    private final long asleepWord;

    /** The lane's address, and the longest payload that it takes, or -1 while there is none. */
    private long lane;

    private int maxBytes = -1;

    private int tail;
    private int knownHead;

    /** How many packets have gone by the inbox since the lane was opened. */
    private char inboxPackets;

    private int shortPackets;
    private int takenLane = -1;

    LaneWriter(InboxWriter inbox) {
        this.inbox = inbox;
        this.asleepWord = inbox.inbox + Inbox.ASLEEP;
    }

    @Override
    public boolean trySend(long control, long subject, Memory payload, long offset, int bytes) {
        int next = Lane.after(tail, bytes);
        if (bytes > maxBytes || (next - knownHead >= Lane.RING_BYTES && !findsRoom(next))) {
            return trySendByInbox(control, subject, payload, offset, bytes);
        }
        long record = lane + Lane.RECORDS + (tail & (Lane.RING_BYTES - 1));
        payload.copyToAddress(offset, record + Lane.PAYLOAD, bytes);
        RawMemory.putLong(record + Lane.CONTROL, control);
        RawMemory.putLong(record + Lane.SUBJECT, subject);
        // The reader polls the next record's header next. Clear any old payload there that looks like a valid header.
        long nextRecord = lane + Lane.RECORDS + (next & (Lane.RING_BYTES - 1));
        if ((int) (RawMemory.getLong(nextRecord) >> Lane.POSITION_SHIFT) == next + 1) {
            RawMemory.putLong(nextRecord, 0);
        }
        RawMemory.putLongRelease(
                record, (long) (tail + 1) << Lane.POSITION_SHIFT | (long) inboxPackets << Lane.COUNT_SHIFT | bytes);
        tail = next;
        if (RawMemory.getIntVolatile(asleepWord) != 0) {
            inbox.wake();
        }
        return true;
    }

    private boolean findsRoom(int next) {
        knownHead = (int) RawMemory.getLongAcquire(lane + Lane.HEAD);
        return next - knownHead < Lane.RING_BYTES;
    }

    private boolean trySendByInbox(long control, long subject, Memory payload, long offset, int bytes) {
        if (!inbox.trySend(control, subject, payload, offset, bytes)) {
            return false;
        }
        if (maxBytes >= 0) {
            inboxPackets++;
            return true;
        }
        if (bytes <= Lane.MAX_PAYLOAD_BYTES
                && shortPackets <= PACKETS_BEFORE_LANE
                && shortPackets++ == PACKETS_BEFORE_LANE) {
            takenLane = RawMemory.getAndAddInt(inbox.inbox + Inbox.LANES_LEFT, -1) - 1;
        }
        if (takenLane >= 0 && inbox.trySend(takenLane, 0, payload, 0, Inbox.LANE_OPENED)) {
            lane = Inbox.lane(inbox.inbox, takenLane);
            maxBytes = Lane.MAX_PAYLOAD_BYTES;
        }
        return true;
    }
}
