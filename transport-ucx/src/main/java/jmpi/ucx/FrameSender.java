package jmpi.ucx;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.Transport;

/**
 * Builds frames and hands them to UCX. UCX would queue any number, so each peer has at most one that it has not taken,
 * and one batch of short packets behind that. The rest wait in the engine, where they need no copy.
 *
 * <p>A frame costs far more than a short packet, so the rest of a burst is batched too, until the next poll.
 */
final class FrameSender {
    private static final int MAX_BURST_PAYLOAD_BYTES = 1024;
    /** Over sockets a frame is a system call. */
    private static final int UNBATCHED_SOCKET_PACKETS = 2;

    private static final int UNBATCHED_RDMA_PACKETS = 8;

    /** A longer pause between two sends means that the program computes, and so ends a burst. */
    private static final long MAX_BURST_GAP_NS = 5_000;

    private final UcpWorker worker;
    private final UcxPeers peers;

    private final int unbatchedPackets;
    private final FramePool shortFrames;
    private final FramePool longFrames;

    /** The peers that have unsent frames. */
    private final List<UcxPeer> waiting = new ArrayList<>();

    private long burst = 1;
    private long lastSendNs;

    FrameSender(
            Arena arena, UcpWorker worker, UcxPeers peers, int payloadBytes, int fragmentBytes, boolean usesSockets) {
        this.worker = worker;
        this.peers = peers;

        this.unbatchedPackets = usesSockets ? UNBATCHED_SOCKET_PACKETS : UNBATCHED_RDMA_PACKETS;
        this.shortFrames = new FramePool(arena, payloadBytes);
        this.longFrames = new FramePool(arena, fragmentBytes);
    }

    boolean isHoldingFrames() {
        return !waiting.isEmpty();
    }

    /** Tells whether the next poll would send a batch. */
    boolean hasReadyBatch() {
        for (int i = 0; i < waiting.size(); i++) {
            if (waiting.get(i).pendingFrame == UcxPeer.NONE) {
                return true;
            }
        }
        return false;
    }

    /** As {@link Transport#trySend}, to a connected peer. */
    boolean trySend(UcxPeer peer, long control, long subject, Memory payload, long offset, int bytes) {
        boolean isBurst = continuesBurst(peer) && bytes <= MAX_BURST_PAYLOAD_BYTES;
        if (isBurst || peer.hasUnsentFrames()) {
            if (tryBatch(peer, control, subject, payload, offset, bytes)) {
                return true;
            }
            sendBatch(peer);
            if (peer.pendingFrame != UcxPeer.NONE) {
                return false;
            }
        }
        send(peer, Frame.PACKET, control, subject, payload, offset, bytes);
        if (peer.burstPackets >= unbatchedPackets) {
            lastSendNs = System.nanoTime();
        }
        return true;
    }

    /** Sends to a connected peer that has no unsent frame. */
    void send(UcxPeer peer, int kind, long control, long subject, Memory payload, long offset, int bytes) {
        int length = Frame.HEADER_BYTES + bytes;
        FramePool pool = poolFor(length);
        long frame = pool.peek();
        payload.copyToAddress(offset, frame + Frame.HEADER_BYTES, bytes);
        Frame.putHeader(frame, kind, peer.ownNumber, peer.framesSent++, control, subject);
        if (!post(peer, frame, length)) {
            pool.take();
        }
    }

    /** Sends a connected peer its last frame, now or after the unsent ones. */
    void sendDisconnect(UcxPeer peer) {
        peer.owesDisconnect = true;
        if (peer.takesFrames() && !peer.hasUnsentFrames()) {
            peer.sentDisconnect = true;
            byte[] address = peers.ownAddress();
            send(peer, Frame.DISCONNECT, 0, 0, ContiguousMemory.of(MemorySegment.ofArray(address)), 0, address.length);
        }
    }

    /** Takes back the frames that have left and sends the batches, and tells whether there were any. */
    boolean poll() {
        burst++;
        return !waiting.isEmpty() && pollWaiting();
    }

    private boolean pollWaiting() {
        boolean moved = false;
        for (int i = waiting.size() - 1; i >= 0; i--) {
            UcxPeer peer = waiting.get(i);
            if (peer.pendingFrame != UcxPeer.NONE && !peers.hasEnded(peer, peer.pendingRequest)) {
                continue;
            }
            if (peer.pendingFrame != UcxPeer.NONE) {
                poolFor(peer.pendingBytes).give(peer.pendingFrame);
                peer.pendingFrame = UcxPeer.NONE;
            }
            waiting.set(i, waiting.getLast());
            waiting.removeLast();
            peer.isWaiting = false;
            sendBatch(peer);
            if (peer.owesDisconnect) {
                sendDisconnect(peer);
            }
            moved = true;
        }
        return moved;
    }

    private boolean continuesBurst(UcxPeer peer) {
        peer.burstPackets = peer.burst == burst ? peer.burstPackets + 1 : 1;
        peer.burst = burst;
        if (peer.burstPackets <= unbatchedPackets) {
            return false;
        }
        long now = System.nanoTime();
        boolean isSoon = now - lastSendNs <= MAX_BURST_GAP_NS;
        lastSendNs = now;
        peer.burstPackets = isSoon ? peer.burstPackets : 1;
        return isSoon;
    }

    private boolean tryBatch(UcxPeer peer, long control, long subject, Memory payload, long offset, int bytes) {
        int used = peer.batch == UcxPeer.NONE ? Frame.HEADER_BYTES : peer.batchBytes;
        if (bytes > Transport.SAFE_PAYLOAD_BYTES || used + Frame.HEADER_BYTES + bytes > shortFrames.frameBytes) {
            return false;
        }
        long packet = (peer.batch == UcxPeer.NONE ? shortFrames.peek() : peer.batch) + used;
        payload.copyToAddress(offset, packet + Frame.HEADER_BYTES, bytes);
        Frame.putHeader(packet, Frame.PACKET, peer.ownNumber, bytes, control, subject);
        if (peer.batch == UcxPeer.NONE) {
            peer.batch = shortFrames.take();
            addToWaiting(peer);
        }
        peer.batchBytes = used + Frame.batchedBytes(bytes);
        return true;
    }

    private void sendBatch(UcxPeer peer) {
        long frame = peer.batch;
        if (frame == UcxPeer.NONE || peer.pendingFrame != UcxPeer.NONE) {
            return;
        }
        peer.batch = UcxPeer.NONE;
        Frame.putHeader(frame, Frame.BATCH, peer.ownNumber, peer.framesSent++, 0, 0);
        if (peer.failure != null || post(peer, frame, peer.batchBytes)) {
            shortFrames.give(frame);
        }
    }

    /** Tells whether UCX is done with the frame. If not, it is the peer's pending one. */
    private boolean post(UcxPeer peer, long frame, int length) {
        long request = worker.send(peer.endpoint, frame, length);
        if (peers.hasEnded(peer, request)) {
            return true;
        }
        peer.pendingFrame = frame;
        peer.pendingBytes = length;
        peer.pendingRequest = request;
        addToWaiting(peer);
        return false;
    }

    private void addToWaiting(UcxPeer peer) {
        if (!peer.isWaiting) {
            peer.isWaiting = true;
            waiting.add(peer);
        }
    }

    private FramePool poolFor(int length) {
        return length <= shortFrames.frameBytes ? shortFrames : longFrames;
    }
}
