package jmpi.internal.p2p;

import java.util.ArrayDeque;
import jmpi.Counter;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.pinning.Piece;
import jmpi.internal.pinning.Pieces;
import jmpi.internal.pinning.RegistrationCache;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.stats.Counters;

/**
 * The sender's half of a rendezvous by RDMA reads: it exposes pieces of a message, and frees them once they are read.
 * It sends nothing itself; {@link Outbox} asks it for descriptors.
 */
final class ReadSender {
    /** Enough to keep the link busy while the next is registered, and at most half of the budget. */
    private static final int MAX_PIECES_IN_PLACE = 4;

    private static final int MAX_PIECES_BOUNCED = 8;

    /** How much goes as packets when the receiver first asks for them. It doubles each time that it asks again. */
    private static final long FIRST_RESEND_BYTES = 256 << 10;

    /** One send's pieces that the receiver has not yet read. */
    static final class Exposed {
        private final ArrayDeque<Piece> pieces = new ArrayDeque<>();

        /** Where in the message the first begins and the last ends. */
        private long start;

        private long end;
        private long resendBytes;
        private boolean isCountedInPlace;
        private boolean isCountedStaged;

        /** Up to here the message goes as packets, because no piece could be had. */
        long packetsEnd;

        boolean isEmpty() {
            return pieces.isEmpty();
        }

        long end() {
            return end;
        }
    }

    private final Pieces pinning;
    private final Counters counters;

    ReadSender(RegistrationCache cache, Counters counters) {
        this.pinning = new Pieces(cache);
        this.counters = counters;
    }

    /** Exposes what an offer may hold, and returns the length of the descriptors. It may be asked again. */
    int describeOffer(Transfer send, long descriptors, int capacityBytes) {
        Exposed exposed = send.exposed();
        int length = 0;
        long start = 0;
        if (!exposed.isEmpty()) {
            for (Piece piece : exposed.pieces) {
                length += describe(piece, start, descriptors + length);
                start += piece.bytes();
            }
            return length;
        }
        exposed.end = 0;
        exposed.packetsEnd = 0;
        exposed.resendBytes = FIRST_RESEND_BYTES;
        exposed.isCountedInPlace = false;
        exposed.isCountedStaged = false;
        // What needs this rank again anyway starts sooner with one piece.
        boolean wantsAll = pinning.fitsAnOffer(send.memory, send.bytes);
        int more;
        do {
            more = expose(send, exposed.end, descriptors + length, true);
            length += more;
        } while (wantsAll
                && more > 0
                && exposed.end < send.bytes
                && length + PieceDescriptor.MAX_BYTES <= capacityBytes);
        return length;
    }

    /** Describes the piece that follows what the receiver has been told of, and returns the length, or 0 for none. */
    int describeNext(Transfer send, long descriptor) {
        Exposed exposed = send.exposed();
        if (exposed.end > send.movedBytes) {
            return describe(exposed.pieces.getLast(), send.movedBytes, descriptor);
        }
        boolean bounces = !exposed.isEmpty() && exposed.pieces.getLast().isBounced();
        return exposed.pieces.size() >= (bounces ? MAX_PIECES_BOUNCED : MAX_PIECES_IN_PLACE)
                ? 0
                : expose(send, send.movedBytes, descriptor, false);
    }

    /** Frees the pieces that lie within the first {@code readBytes} of the message. */
    void onRead(Transfer send, long readBytes) {
        Exposed exposed = send.exposed();
        while (exposed.pieces.peekFirst() instanceof Piece piece && exposed.start + piece.bytes() <= readBytes) {
            exposed.start += piece.bytes();
            count(exposed, piece.isBounced(), piece.bytes());
            pinning.unpin(exposed.pieces.removeFirst());
        }
    }

    /** Frees all pieces, and goes on with packets from where the receiver stopped. */
    void rewind(Transfer send, long readBytes) {
        onRead(send, readBytes);
        Exposed exposed = send.exposed();
        if (readBytes > exposed.start) {
            count(exposed, exposed.pieces.getFirst().isBounced(), readBytes - exposed.start);
        }
        while (!exposed.isEmpty()) {
            pinning.unpin(exposed.pieces.removeFirst());
        }
        send.movedBytes = readBytes;
        exposed.end = readBytes;
        sendAsPackets(send, Math.min(exposed.resendBytes, send.bytes - readBytes));
        exposed.resendBytes *= 2;
    }

    /** Lets the next bytes go as packets. */
    void sendAsPackets(Transfer send, long bytes) {
        send.exposed().packetsEnd = send.movedBytes + bytes;
        count(send.exposed(), true, bytes);
    }

    private int expose(Transfer send, long start, long descriptor, boolean isOffer) {
        Piece piece = pinning.pin(send.memory, send.offset + start, send.bytes - start, Integer.MAX_VALUE, isOffer);
        if (piece == null) {
            return 0;
        }
        int length = describe(piece, start, descriptor);
        if (length == 0 || (piece.isBounced() && !copyIn(send, start, piece))) {
            pinning.unpin(piece);
            return 0;
        }
        Exposed exposed = send.exposed();
        exposed.start = exposed.isEmpty() ? start : exposed.start;
        exposed.end = start + piece.bytes();
        exposed.pieces.addLast(piece);
        return length;
    }

    private static boolean copyIn(Transfer send, long start, Piece piece) {
        try {
            Memory.copy(send.memory, send.offset + start, FlatMemory.ADDRESSES, piece.address(), piece.bytes());
            return true;
        } catch (IllegalStateException closed) {
            // The packet that goes instead meets the same exception, and tells the receiver.
            return false;
        }
    }

    private int describe(Piece piece, long start, long descriptor) {
        int keyBytes = pinning.packKey(piece, descriptor + PieceDescriptor.KEY, RemoteWrites.MAX_KEY_BYTES);
        PieceDescriptor.putHeader(descriptor, start, piece, keyBytes);
        return keyBytes == 0 ? 0 : PieceDescriptor.KEY + keyBytes;
    }

    private void count(Exposed exposed, boolean isStaged, long bytes) {
        if (isStaged) {
            counters.add(Counter.STAGED_MESSAGES, exposed.isCountedStaged ? 0 : 1);
            counters.add(Counter.STAGED_BYTES, bytes);
            exposed.isCountedStaged = true;
        } else {
            counters.add(Counter.ZERO_COPY_MESSAGES, exposed.isCountedInPlace ? 0 : 1);
            counters.add(Counter.ZERO_COPY_BYTES, bytes);
            exposed.isCountedInPlace = true;
        }
    }
}
