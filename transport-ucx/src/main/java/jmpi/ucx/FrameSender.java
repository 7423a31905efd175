package jmpi.ucx;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmpi.ffi.RawMemory;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;

/**
 * Builds frames and hands them to UCX. UCX would queue any number, so each peer has at most one that it has not taken,
 * and the rest wait in the engine, where they need no copy.
 */
final class FrameSender {
    private final UcpWorker worker;
    private final Peers peers;
    private final int self;
    private final int frameBytes;
    private final List<Peer> waiting = new ArrayList<>();
    private long[] spareFrames = new long[1];
    private int spares;

    FrameSender(UcpWorker worker, Peers peers, int self, int maxPayloadBytes) {
        this.worker = worker;
        this.peers = peers;
        this.self = self;
        this.frameBytes = Frame.HEADER_BYTES + maxPayloadBytes;
    }

    /** Sends to a connected peer that has no pending frame. */
    void send(Peer peer, int kind, long control, long subject, Memory payload, long offset, int bytes) {
        if (spares == 0) {
            spareFrames[spares++] = RawMemory.allocateForever(frameBytes);
        }
        long frame = spareFrames[spares - 1];
        Memory.copy(payload, offset, FlatMemory.ADDRESSES, frame + Frame.HEADER_BYTES, bytes);
        Frame.putHeader(frame, kind, self, peer.framesSent++, control, subject);
        long request = worker.send(peer.endpoint, frame, Frame.HEADER_BYTES + bytes);
        if (!peers.hasEnded(peer, request)) {
            spares--;
            peer.pendingFrame = frame;
            peer.pendingRequest = request;
            waiting.add(peer);
        }
    }

    /** Sends a connected peer its last frame, now or after the pending one. */
    void sayGoodbye(Peer peer) {
        peer.owedGoodbye = true;
        if (peer.takesFrames() && peer.pendingFrame == Peer.NONE) {
            peer.toldGoodbye = true;
            byte[] address = peers.ownAddress();
            send(peer, Frame.GOODBYE, 0, 0, FlatMemory.of(MemorySegment.ofArray(address)), 0, address.length);
        }
    }

    /** Takes back the frames that have left, and tells whether there were any. */
    boolean poll() {
        boolean moved = false;
        for (int i = waiting.size() - 1; i >= 0; i--) {
            Peer peer = waiting.get(i);
            if (peers.hasEnded(peer, peer.pendingRequest)) {
                waiting.set(i, waiting.getLast());
                waiting.removeLast();
                if (spares == spareFrames.length) {
                    spareFrames = Arrays.copyOf(spareFrames, 2 * spares);
                }
                spareFrames[spares++] = peer.pendingFrame;
                peer.pendingFrame = Peer.NONE;
                if (peer.owedGoodbye) {
                    sayGoodbye(peer);
                }
                moved = true;
            }
        }
        return moved;
    }
}
