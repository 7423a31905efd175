package jmpi.internal.p2p;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.pinning.Piece;
import jmpi.internal.pinning.Pieces;
import jmpi.internal.pinning.RegistrationCache;
import jmpi.internal.spi.RdmaDevice;
import jmpi.internal.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of a rendezvous by RDMA reads. It reads the sender's pieces, several at a time, into the user's
 * buffer or through bounce buffers.
 *
 * <p>A receive that can pin nothing waits for other reads to end, which needs no peer. If none is running, it asks for
 * packets.
 */
final class ReadReceiver {
    private static final int MAX_READS_PER_RECEIVE = 8;

    /** What one receive has been told of, and is reading. */
    static final class Incoming {
        private final ArrayDeque<RemotePiece> unread = new ArrayDeque<>();
        private final ArrayDeque<Read> running = new ArrayDeque<>();
        private long announcedEnd;
        private boolean isWaiting;
        private boolean hasStopped;

        /** A packet follows all the pieces that were announced before the receive asked for packets. */
        void onData() {
            hasStopped = false;
        }
    }

    /** The part of a sender's piece that no read has been started for. */
    private static final class RemotePiece {
        final byte[] key = new byte[RemoteWrites.MAX_KEY_BYTES];
        int keyBytes;
        long start;
        long end;
        long address;
    }

    private final class Read implements RdmaDevice.Completion {
        @Nullable
        Transfer receive;

        @Nullable
        Piece target;

        boolean endsRemotePiece;
        boolean isDone;
        boolean hasLanded;

        @Override
        public void onDone(boolean landed) {
            isDone = true;
            hasLanded = landed;
            afterRead(requireNonNull(receive));
        }
    }

    private final Pieces pinning;
    private final Outbox outbox;
    private final long key = RawMemory.allocateForever(RemoteWrites.MAX_KEY_BYTES);
    private final ArrayDeque<Transfer> waiting = new ArrayDeque<>();
    private final ArrayDeque<RemotePiece> sparePieces = new ArrayDeque<>();
    private final ArrayDeque<Read> spareReads = new ArrayDeque<>();
    private int readsRunning;

    ReadReceiver(RegistrationCache cache, Outbox outbox) {
        this.pinning = new Pieces(cache);
        this.outbox = outbox;
    }

    /** Takes the descriptors that came with a matched offer. */
    void onMatch(Transfer receive, long descriptors, int bytes) {
        Incoming incoming = receive.incoming();
        incoming.announcedEnd = 0;
        incoming.hasStopped = false;
        onPieces(receive, descriptors, bytes);
        askForMore(receive);
    }

    void onPieces(Transfer receive, long descriptors, int bytes) {
        Incoming incoming = receive.incoming();
        if (incoming.hasStopped) {
            return;
        }
        for (long at = descriptors;
                at < descriptors + bytes;
                at += PieceDescriptor.KEY + PieceDescriptor.keyBytes(at)) {
            RemotePiece piece = sparePieces.isEmpty() ? new RemotePiece() : sparePieces.removeLast();
            piece.start = PieceDescriptor.start(at);
            piece.end = piece.start + PieceDescriptor.bytes(at);
            piece.address = PieceDescriptor.address(at);
            piece.keyBytes = PieceDescriptor.keyBytes(at);
            MemorySegment.copy(RawMemory.ALL, JAVA_BYTE, at + PieceDescriptor.KEY, piece.key, 0, piece.keyBytes);
            incoming.unread.addLast(piece);
            incoming.announcedEnd = piece.end;
        }
        advance(receive);
    }

    private void advance(Transfer receive) {
        Incoming incoming = receive.incoming();
        if (incoming.isWaiting || startReads(receive)) {
            return;
        }
        if (readsRunning > 0) {
            incoming.isWaiting = true;
            waiting.addLast(receive);
        } else {
            stop(incoming);
            outbox.send(receive, Packets.RESEND);
        }
    }

    /** Returns false if it has something to read, but no read running or started whose end would bring it back here. */
    private boolean startReads(Transfer receive) {
        Incoming incoming = receive.incoming();
        while (incoming.running.size() < MAX_READS_PER_RECEIVE
                && incoming.unread.peekFirst() instanceof RemotePiece source) {
            Piece target = pinning.pin(
                    receive.memory,
                    receive.offset + source.start,
                    receive.messageBytes - source.start,
                    source.end - source.start,
                    false);
            if (target == null) {
                return !incoming.running.isEmpty();
            }
            Read read = spareReads.isEmpty() ? new Read() : spareReads.removeLast();
            read.receive = receive;
            read.target = target;
            read.isDone = false;
            incoming.running.addLast(read);
            readsRunning++;
            MemorySegment.copy(source.key, 0, RawMemory.ALL, JAVA_BYTE, key, source.keyBytes);
            pinning.read(receive.peer, key, source.address, target, read);
            source.start += target.bytes();
            source.address += target.bytes();
            read.endsRemotePiece = source.start == source.end;
            if (read.endsRemotePiece) {
                sparePieces.addLast(incoming.unread.removeFirst());
            }
        }
        return true;
    }

    /** Reads over two rails end in any order, but are retired in the message's. */
    private void afterRead(Transfer receive) {
        Incoming incoming = receive.incoming();
        boolean freesRemotePiece = false;
        while (incoming.running.peekFirst() instanceof Read read && read.isDone) {
            freesRemotePiece |= read.endsRemotePiece;
            retire(receive, incoming.running.removeFirst());
        }
        // Those that have waited go first.
        for (int left = waiting.size(); left > 0 && (startReads(waiting.getFirst()) || readsRunning == 0); left--) {
            Transfer next = waiting.removeFirst();
            next.incoming().isWaiting = false;
            advance(next);
        }
        if (receive.movedBytes == receive.messageBytes) {
            outbox.send(receive, Packets.TAKEN);
            return;
        }
        advance(receive);
        if (freesRemotePiece) {
            askForMore(receive);
        }
    }

    private void retire(Transfer receive, Read read) {
        Piece target = requireNonNull(read.target);
        if (!read.hasLanded || receive.incoming().hasStopped) {
            // The receive stays unfinished, and waiting for it reports the lost peer.
            stop(receive.incoming());
        } else if (target.isBounced()) {
            receive.fill(FlatMemory.ADDRESSES, target.address(), target.bytes());
        } else {
            receive.movedBytes += target.bytes();
        }
        pinning.unpin(target);
        readsRunning--;
        read.receive = null;
        spareReads.addLast(read);
    }

    private void askForMore(Transfer receive) {
        if (!receive.incoming().hasStopped && receive.incoming().announcedEnd < receive.messageBytes) {
            outbox.send(receive, Packets.READ);
        }
    }

    private static void stop(Incoming incoming) {
        incoming.hasStopped = true;
        incoming.unread.clear();
    }
}
