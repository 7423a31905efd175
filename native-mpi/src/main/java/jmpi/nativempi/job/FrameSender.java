package jmpi.nativempi.job;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.Transport;

/** Sends frames from a pool of buffers, each of which the C MPI holds until its send is complete. */
final class FrameSender {
    /** Packets beyond this limit wait in the engine, so that sends to one busy peer cannot take all the buffers. */
    private static final int MAX_PENDING_PER_PEER = 16;

    private static final int MAX_BUFFERS = 1024;

    /** A buffer, and the peer of its send. */
    private static final class Slot {
        final long frame;
        int peer;

        Slot(long frame) {
            this.frame = frame;
        }
    }

    private final Requests requests;
    private final Arena arena;
    private final long source;
    private final ArrayDeque<Slot> spares = new ArrayDeque<>();
    private final ArrayDeque<Slot> pending = new ArrayDeque<>();
    private final int[] pendingByPeer;

    /** The buffer of the next send. Most sends complete at once, so the same buffer is usually used again. */
    private Slot next;

    FrameSender(Requests requests, int rank, int ranks, Arena arena) {
        this.requests = requests;
        this.arena = arena;
        this.source = (long) rank << Integer.SIZE;
        this.pendingByPeer = new int[ranks];
        this.next = new Slot(RawMemory.allocate(arena, Frame.BYTES));
    }

    /** As {@link Transport#trySend}. */
    boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        if (pendingByPeer[peer] >= MAX_PENDING_PER_PEER || pending.size() >= MAX_BUFFERS) {
            return false;
        }
        long frame = next.frame;
        payload.copyToAddress(offset, frame + Frame.PAYLOAD, bytes);
        RawMemory.putLong(frame + Frame.CONTROL, control);
        RawMemory.putLong(frame + Frame.SUBJECT, subject);
        RawMemory.putLong(frame + Frame.SOURCE_AND_BYTES, source | bytes);
        requests.send(frame + Frame.MESSAGE, Frame.HEADER_BYTES + bytes, peer, Frame.TAG, frame);
        if (!requests.isDone(frame)) {
            keepPending(peer);
        }
        return true;
    }

    /**
     * Sends {@link Frame#HELLO} or {@link Frame#DISCONNECT}. The send is synchronous: once it is complete, the peer has
     * matched this frame and all earlier ones from this rank.
     */
    void sendNotice(int peer, int kind) {
        RawMemory.putLong(next.frame + Frame.SOURCE_AND_BYTES, source | Integer.toUnsignedLong(kind));
        requests.sendSynchronously(next.frame + Frame.MESSAGE, Frame.HEADER_BYTES, peer, Frame.TAG, next.frame);
        keepPending(peer);
    }

    boolean haveLeft(int peer) {
        return pendingByPeer[peer] == 0;
    }

    boolean isIdle() {
        return pending.isEmpty();
    }

    /**
     * Takes back the buffers of complete sends. Stops at the first incomplete send, since each test of an incomplete
     * send polls the fabric.
     */
    boolean poll() {
        boolean moved = false;
        while (pending.pollFirst() instanceof Slot oldest) {
            if (!requests.isDone(oldest.frame)) {
                pending.addLast(oldest);
                break;
            }
            pendingByPeer[oldest.peer]--;
            spares.addLast(oldest);
            moved = true;
        }
        return moved;
    }

    private void keepPending(int peer) {
        next.peer = peer;
        pendingByPeer[peer]++;
        pending.addLast(next);
        next = spares.isEmpty() ? new Slot(RawMemory.allocate(arena, Frame.BYTES)) : spares.removeLast();
    }
}
