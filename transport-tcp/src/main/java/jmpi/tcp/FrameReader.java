package jmpi.tcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.channels.SelectionKey;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import jmpi.ffi.RawMemory;
import jmpi.internal.transport.spi.PacketSink;

/** Reads the links, and delivers each whole frame. Callers hold the lock. */
final class FrameReader implements Consumer<SelectionKey> {

    private static final int MAX_FRAME_BYTES = Frame.bytesFor(Frame.MAX_PAYLOAD_BYTES);

    private final Connections connections;
    private final StreamBuffer.Pool buffers;

    /** The peers to read in this poll. If the sink throws, the current peer and the rest stay for the next poll. */
    private final ArrayDeque<TcpPeer> ready = new ArrayDeque<>();

    FrameReader(Connections connections, Arena arena) {
        this.connections = connections;
        this.buffers = new StreamBuffer.Pool(arena, 2 * MAX_FRAME_BYTES);
    }

    /** Tells whether anything came. */
    boolean poll(PacketSink sink) {
        if (ready.isEmpty()) {
            findReady();
        }
        boolean moved = false;
        while (ready.peekFirst() instanceof TcpPeer peer) {
            moved |= read(peer, sink);
            ready.removeFirst();
        }
        return moved;
    }

    boolean hasUnreadFrames() {
        return !ready.isEmpty();
    }

    @Override
    public void accept(SelectionKey key) {
        ready.addLast((TcpPeer) key.attachment());
    }

    /** Asks the selector which links have data. Trying a read on each would contend with senders for socket locks. */
    private void findReady() {
        try {
            connections.readable.selectNow(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean read(TcpPeer peer, PacketSink sink) {
        if (!(peer.link instanceof TcpPeer.Link link)) {
            return false;
        }
        boolean moved = peer.input instanceof StreamBuffer left && deliver(peer, left, sink);
        StreamBuffer input = peer.input == null ? buffers.take() : peer.input;
        peer.input = input;
        if (input.capacity - input.start < MAX_FRAME_BYTES) {
            input.moveToFront();
        }
        try {
            int bytes = peer.link == null ? 0 : input.readFrom(link.channel());
            if (bytes > 0) {
                link.host().hasSpoken = true;
                var _ = deliver(peer, input, sink);
            } else if (bytes < 0) {
                connections.end(peer, "its connection was closed");
            }
            moved |= bytes != 0;
        } catch (IOException e) {
            connections.end(peer, String.valueOf(e.getMessage()));
            moved = true;
        }
        if (input.start == input.end || peer.link == null) {
            peer.input = null;
            input.release();
        }
        return moved;
    }

    private boolean deliver(TcpPeer peer, StreamBuffer input, PacketSink sink) {
        boolean moved = false;
        while (input.end - input.start >= Frame.HEADER_BYTES && peer.link != null) {
            long frame = input.address + input.start;
            long length = RawMemory.getLong(frame + Frame.LENGTH);
            if (length < 0 || length > Frame.MAX_PAYLOAD_BYTES) {
                peer.receivedDisconnect = length == Frame.DISCONNECT;
                connections.end(peer, "it sent a damaged packet");
                return true;
            }
            int frameBytes = Frame.bytesFor((int) length);
            if (input.end - input.start < frameBytes) {
                break;
            }
            input.start += frameBytes;
            peer.hasSentPackets = true;
            peer.hasExchangedPackets = true;
            moved = true;
            sink.onPacket(
                    peer.rank,
                    RawMemory.getLong(frame + Frame.CONTROL),
                    RawMemory.getLong(frame + Frame.SUBJECT),
                    frame + Frame.HEADER_BYTES,
                    (int) length);
        }
        return moved;
    }
}
