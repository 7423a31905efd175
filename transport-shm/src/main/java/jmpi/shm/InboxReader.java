package jmpi.shm;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.LongPredicate;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.PacketSource;

/** The owner's end of an {@link Inbox} and of its {@link Lane}s. */
final class InboxReader implements PacketSource {
    /** Empty polls between checks for a dead writer's cell. Each check takes the tail's cache line from the writers. */
    private static final int POLLS_PER_RECOVERY = 1 << 14;

    /** Asking whether a writer lives takes system calls, and most unwritten cells are only being filled. */
    private static final long RECOVERY_PERIOD_NS = 1_000_000;

    /** Set when a sleep found a cell that was claimed and unwritten. Another thread may have been the sleeper. */
    volatile boolean isBlocked;

    private final LongPredicate isAbandoned;
    private int emptyPolls;

    private long lastRecoveryNs = System.nanoTime() - RECOVERY_PERIOD_NS;

    private final long inbox;
    private long head;

    private final PeerMap<LaneReader> lanesBySource = new PeerMap<>();
    private final LaneReader[] lanes = new LaneReader[Inbox.MAX_LANES];
    private int laneCount;

    /** The address of the head's cell, and the header expected there, without its source and length. */
    private long cell;

    private long expected;

    /** @param isAbandoned tells whether the writer that claimed an unwritten position has died */
    InboxReader(long inbox, LongPredicate isAbandoned) {
        this.isAbandoned = isAbandoned;
        this.inbox = inbox;
        moveTo(RawMemory.getLong(inbox + Inbox.HEAD));
    }

    /** Delivers a packet from each lane that has one, and from the inbox. */
    @Override
    public boolean poll(PacketSink sink) {
        boolean moved = false;
        for (int i = 0; i < laneCount; i++) {
            LaneReader lane = lanes[i];
            long header = RawMemory.getLongAcquire(lane.record);
            if ((header & ~Lane.BYTES_MASK) == lane.expected) {
                lane.deliver((char) header, sink);
                moved = true;
            }
        }
        long header = RawMemory.getLongAcquire(cell);
        if ((header ^ expected) >>> Inbox.NUMBER_SHIFT == 0) {
            deliver(header, sink);
            return true;
        }
        if (++emptyPolls % POLLS_PER_RECOVERY == 0 || isBlocked) {
            isBlocked = false;
            skipIfDue();
        }
        return moved;
    }

    /** Tells whether the source's lane and the whole inbox are empty. */
    boolean hasNothingFrom(int source) {
        return isEmpty() && (!(lanesBySource.get(source) instanceof LaneReader lane) || lane.isEmpty());
    }

    /** Stops polling the lane of a peer that has ended, unless it still holds packets. No other peer gets that lane. */
    void release(int source) {
        if (lanesBySource.get(source) instanceof LaneReader lane && lane.isEmpty() && isEmpty()) {
            int index = Arrays.asList(lanes).subList(0, laneCount).indexOf(lane);
            if (index >= 0) {
                lanes[index] = lanes[--laneCount];
            }
        }
    }

    private void deliver(long header, PacketSink sink) {
        int bytes = Inbox.bytes(header);
        int source = Inbox.source(header);
        if (lanesBySource.get(source) instanceof LaneReader lane && !lane.admitInboxPacket()) {
            return;
        }
        if (!Inbox.fitsCell(bytes)) {
            // Take the writer's position: after a skipped cell, the head misses that cell's bytes in the bulk ring.
            head = RawMemory.getLong(cell + Inbox.PAYLOAD);
        }
        try {
            long control = RawMemory.getLong(cell + Inbox.CONTROL);
            if (bytes == Inbox.LANE_OPENED) {
                lanes[laneCount] = new LaneReader(Inbox.lane(inbox, (int) control), source);
                lanesBySource.put(source, lanes[laneCount++]);
            } else if (source != Inbox.NO_SOURCE) {
                sink.onPacket(
                        source,
                        control,
                        RawMemory.getLong(cell + Inbox.SUBJECT),
                        Inbox.payload(inbox, head, bytes),
                        bytes);
            }
        } finally {
            moveTo(Inbox.after(head, bytes));
            RawMemory.putLongRelease(inbox + Inbox.HEAD, head);
        }
    }

    private void skipIfDue() {
        long now = System.nanoTime();
        if (now - lastRecoveryNs >= RECOVERY_PERIOD_NS) {
            lastRecoveryNs = now;
            skipIfAbandoned();
        }
    }

    private void moveTo(long position) {
        head = position;
        cell = Inbox.cell(inbox, position);
        expected = Inbox.header(position, 0, 0);
    }

    /** Tells whether no packet is waiting or being written in the inbox itself. */
    boolean isEmpty() {
        return Inbox.cells(RawMemory.getLongVolatile(inbox + Inbox.TAIL)) == Inbox.cells(head);
    }

    /** Passes over the oldest cell if it is claimed, and will never be written. */
    void skipIfAbandoned() {
        if (!isEmpty() && !isWritten() && isAbandoned.test(head) && !isWritten()) {
            RawMemory.putLongRelease(Inbox.cell(inbox, head), Inbox.header(head, Inbox.NO_SOURCE, 0));
        }
    }

    /** Asks writers to wake the reader. Returns true if the request is new, so that a writer may not have seen it. */
    boolean arm() {
        boolean isNew = RawMemory.getIntVolatile(inbox + Inbox.ASLEEP) == 0;
        RawMemory.putIntVolatile(inbox + Inbox.ASLEEP, 1);
        VarHandle.fullFence();
        return isNew;
    }

    private boolean isWritten() {
        return Inbox.isFor(RawMemory.getLongAcquire(Inbox.cell(inbox, head)), head);
    }
}
