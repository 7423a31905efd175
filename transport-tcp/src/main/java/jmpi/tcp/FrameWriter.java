package jmpi.tcp;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Builds frames and writes them. Each peer has at most one buffer that the kernel has not taken, and the rest waits in
 * the engine, where it needs no copy. A write is a system call, so the rest of a burst of short packets is gathered
 * until the next poll. Callers hold the lock.
 */
final class FrameWriter {
    private static final int MAX_BURST_PAYLOAD_BYTES = 1024;
    private static final int UNBATCHED_PACKETS = 2;

    /** A longer pause between two sends means that the program computes, and so ends a burst. */
    private static final long MAX_BURST_GAP_NS = 5_000;

    private final SleepWatcher watcher;
    private final StreamBuffer.Pool shortBuffers;
    private final StreamBuffer.Pool longBuffers;

    /** The peers that have output, or had some at the last flush. */
    private final List<TcpPeer> waiting = new ArrayList<>();

    private long burst = 1;
    private long lastSendNs;

    FrameWriter(SleepWatcher watcher, Arena arena) {
        this.watcher = watcher;
        this.shortBuffers = new StreamBuffer.Pool(arena, 2 * Frame.bytesFor(Transport.MAX_PAYLOAD_BYTES));
        this.longBuffers = new StreamBuffer.Pool(arena, Frame.bytesFor(Frame.MAX_PAYLOAD_BYTES));
    }

    boolean hasOutput() {
        return !waiting.isEmpty();
    }

    /** As {@link Transport#trySend}. */
    boolean trySend(TcpPeer peer, long control, long subject, Memory payload, long offset, int bytes) {
        boolean isBurst = continuesBurst(peer) && bytes <= MAX_BURST_PAYLOAD_BYTES;
        if (!(roomFor(peer, Frame.bytesFor(bytes)) instanceof StreamBuffer output)) {
            return false;
        }
        try {
            long frame = output.address + output.end;
            payload.copyToAddress(offset, frame + Frame.HEADER_BYTES, bytes);
            Frame.putHeader(frame, control, subject, bytes);
            output.end += Frame.bytesFor(bytes);
        } finally {
            if (!isBurst) {
                var _ = write(peer);
                lastSendNs = peer.burstPackets >= UNBATCHED_PACKETS ? System.nanoTime() : lastSendNs;
            }
            remember(peer);
        }
        return true;
    }

    /** Sends a peer its last frame, if there is room. */
    void tryDisconnect(TcpPeer peer) {
        if (!peer.sentDisconnect && roomFor(peer, Frame.HEADER_BYTES) instanceof StreamBuffer output) {
            Frame.putHeader(output.address + output.end, 0, 0, Frame.DISCONNECT);
            output.end += Frame.HEADER_BYTES;
            peer.sentDisconnect = true;
            var _ = write(peer);
            remember(peer);
        }
    }

    /** Writes what there is room for, and tells whether there was any. */
    boolean flush() {
        burst++;
        boolean moved = false;
        for (int i = waiting.size() - 1; i >= 0; i--) {
            TcpPeer peer = waiting.get(i);
            moved |= write(peer);
            if (peer.output == null) {
                watchForRoom(peer, false);
                peer.isWaiting = false;
                waiting.set(i, waiting.getLast());
                waiting.removeLast();
            }
        }
        return moved;
    }

    /** Before the rank sleeps, asks to be woken when a socket with pending output becomes writable. */
    void watchForRoom() {
        for (int i = 0; i < waiting.size(); i++) {
            watchForRoom(waiting.get(i), true);
        }
    }

    /** Tells whether the peer's output has shrunk. */
    boolean write(TcpPeer peer) {
        if (!(peer.output instanceof StreamBuffer output)) {
            return false;
        }
        boolean moved = false;
        try {
            moved = peer.link instanceof TcpPeer.Link link && output.writeTo(link.channel());
        } catch (IOException broken) {
            peer.refusesWrites = true;
        }
        if (output.start == output.end || peer.refusesWrites || peer.hasEnded()) {
            peer.output = null;
            output.release();
            return true;
        }
        return moved;
    }

    private @Nullable StreamBuffer roomFor(TcpPeer peer, int frameBytes) {
        if (peer.output instanceof StreamBuffer full && full.capacity - full.end < frameBytes) {
            var _ = write(peer);
            if (peer.output != null) {
                return null;
            }
        }
        if (peer.output == null) {
            peer.output = (frameBytes <= shortBuffers.capacity ? shortBuffers : longBuffers).take();
        }
        return peer.output;
    }

    private void remember(TcpPeer peer) {
        if (peer.output != null && !peer.isWaiting) {
            peer.isWaiting = true;
            waiting.add(peer);
        }
    }

    private void watchForRoom(TcpPeer peer, boolean isWanted) {
        if (peer.link instanceof TcpPeer.Link link) {
            watcher.watchForRoom(link.watched(), isWanted);
        }
    }

    private boolean continuesBurst(TcpPeer peer) {
        peer.burstPackets = peer.burst == burst ? peer.burstPackets + 1 : 1;
        peer.burst = burst;
        if (peer.burstPackets <= UNBATCHED_PACKETS) {
            return false;
        }
        long now = System.nanoTime();
        boolean isSoon = now - lastSendNs <= MAX_BURST_GAP_NS;
        lastSendNs = now;
        peer.burstPackets = isSoon ? peer.burstPackets : 1;
        return isSoon;
    }
}
