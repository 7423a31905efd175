package jmpi.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import jmpi.ffi.RawMemory;
import jmpi.internal.transport.spi.PacketSink;
import org.jspecify.annotations.Nullable;

/** Takes frames from UCX, and hands their packets to the engine in the order in which they were sent. */
final class FrameReceiver {
    private final UcxPeers peers;
    private final FrameSender sender;

    /** The peers whose frames came while the engine could not be called. */
    private final SequencedSet<UcxPeer> deferred = new LinkedHashSet<>();

    private long deferredBytes;

    /** Kept after the transport closes, so that the buffers which peers may still write to stay reachable. */
    @Nullable
    PacketSink sink;

    boolean dropsPackets;

    FrameReceiver(UcxPeers peers, FrameSender sender) {
        this.peers = peers;
        this.sender = sender;
    }

    void receive(long frame, int bytes) {
        UcxPeer peer = peers.get(Frame.source(frame));
        if (Frame.number(frame) != peer.framesReceived) {
            keep(peer, frame, bytes);
            return;
        }
        deliver(peer, frame, bytes);
        if (peer.early != null) {
            deliverKept(peer);
        }
    }

    /** Keeps a frame for {@link #deliverDeferred}. */
    void defer(long frame, int bytes) {
        UcxPeer peer = peers.get(Frame.source(frame));
        keep(peer, frame, bytes);
        deferred.add(peer);
        deferredBytes += bytes;
    }

    long deferredBytes() {
        return deferredBytes;
    }

    void deliverDeferred() {
        while (!deferred.isEmpty()) {
            deliverKept(deferred.getFirst());
            deferred.removeFirst();
        }
        deferredBytes = 0;
    }

    private void deliverKept(UcxPeer peer) {
        while (requireNonNull(peer.early).remove(peer.framesReceived) instanceof MemorySegment next) {
            try {
                deliver(peer, next.address(), (int) next.byteSize());
            } finally {
                Reference.reachabilityFence(next);
            }
        }
    }

    private void deliver(UcxPeer peer, long frame, int bytes) {
        peer.framesReceived++;
        long payload = frame + Frame.HEADER_BYTES;
        int payloadBytes = bytes - Frame.HEADER_BYTES;
        switch (Frame.kind(frame)) {
            case Frame.PACKET -> deliverPacket(peer, frame, payloadBytes);
            case Frame.BATCH -> {
                for (long packet = payload;
                        packet < frame + bytes;
                        packet += Frame.batchedBytes(Frame.number(packet))) {
                    deliverPacket(peer, packet, Frame.number(packet));
                }
            }
            case Frame.DISCONNECT -> {
                peer.receivedDisconnect = true;
                if (peer.endpoint == UcxPeer.NONE) {
                    peers.connect(
                            peer, RawMemory.ALL.asSlice(payload, payloadBytes).toArray(JAVA_BYTE));
                }
                sender.sendDisconnect(peer);
            }
            default -> {}
        }
    }

    private void deliverPacket(UcxPeer peer, long packet, int bytes) {
        if (!dropsPackets) {
            peer.hasExchangedPackets = true;
            peer.hasSentPackets = true;
            requireNonNull(sink)
                    .onPacket(
                            peer.rank,
                            Frame.control(packet),
                            Frame.subject(packet),
                            packet + Frame.HEADER_BYTES,
                            bytes);
        }
    }

    private static void keep(UcxPeer peer, long frame, int bytes) {
        if (peer.early == null) {
            peer.early = new HashMap<>();
        }
        peer.early.put(
                Frame.number(frame),
                Arena.ofAuto().allocate(bytes, Long.BYTES).copyFrom(RawMemory.ALL.asSlice(frame, bytes)));
    }
}
