package jmpi.internal.p2p;

import jmpi.internal.memory.Element;
import jmpi.internal.spi.Transport;

/**
 * The kinds of packet, and the layout of a packet's control word.
 *
 * <pre>
 *  63    60 59      54 53         32 31      0
 * |  kind  | element  | source rank |   tag   |
 * </pre>
 *
 * <p>Only {@link #EAGER} and {@link #OFFER} use more than the kind, and their subject word is the context. The subject
 * of the others is the id that the packet's receiver gave to the transfer.
 */
final class Packets {
    /** A whole message. */
    static final int EAGER = 0;
    /**
     * The envelope of a message whose data waits at the sender. Payload: bytes, send id, location, claims, then any
     * {@link PieceDescriptor}s.
     */
    static final int OFFER = 1;
    /** Gives back eager credit; the subject is the amount. */
    static final int CREDIT = 2;
    /** The receiver needs the offered buffer no more. */
    static final int TAKEN = 3;
    /** Invites the sender to share a copy. Payload: the target's location. */
    static final int HELP = 4;
    /** Asks for data. Payload: receive id, granted bytes, key. With no bytes granted, the rest comes as packets. */
    static final int CLEAR = 5;
    /** The next piece of a message. */
    static final int DATA = 6;
    /** All or the start of the granted piece has been filled. Payload: the bytes of the message so far. */
    static final int WRITTEN = 7;
    /** The sender's buffer was closed, so the rest of the message will never come. */
    static final int BROKEN = 8;
    /** A piece of a message that the receiver can read. Payload: a {@link PieceDescriptor}. */
    static final int PIECE = 9;

    /**
     * Frees the pieces that have been read, and asks for more. Payload: the bytes of the message so far, receive id.
     */
    static final int READ = 10;

    /** The receiver cannot read the pieces, and wants packets for a while. Payload: as {@link #READ}. */
    static final int RESEND = 11;

    /**
     * The sender takes an offer back, if it is still unmatched. The subject is the sender's id, and the answer
     * {@link #TAKEN}.
     */
    static final int RETRACT = 12;

    /** The receiver has closed, and so will never match the offer. */
    static final int REFUSED = 13;

    /**
     * The sender has long waited for the receiver in a collective. Subject: the communicator. Payload: tag and
     * signature.
     */
    static final int WAITING = 14;

    /** Answers {@link #WAITING} once the communicator has failed at the sender, which will send no more for it. */
    static final int FAILED = 15;

    /** A subject is a context, with a collective's signature in the bits from here. */
    static final int SIGNATURE_SHIFT = 48;

    /** An offer's location when the sender has no use for a grant. */
    static final long PACKETS_ONLY = -2;

    /** An offer's location when the receiver is to read the message by RDMA. */
    static final long BY_READS = -3;

    static final int MAX_RANKS = 1 << 22;

    /** Offsets of the words in a control packet's payload. */
    static final int FIRST = 0;

    static final int SECOND = 8;
    static final int THIRD = 16;
    static final int FOURTH = 24;
    static final int OFFER_BYTES = 32;

    static final int MAX_CONTROL_BYTES = Transport.SAFE_PAYLOAD_BYTES;

    private static final int KIND_SHIFT = 60;
    private static final int ELEMENT_SHIFT = 54;
    private static final int ELEMENT_MASK = 63;

    private Packets() {}

    static long control(int kind) {
        return (long) kind << KIND_SHIFT;
    }

    static long control(int kind, Element element, long envelope) {
        return control(kind) | (long) element.ordinal() << ELEMENT_SHIFT | envelope;
    }

    /**
     * Tells whether a packet only steers a transfer that is under way, and so may overtake those of other transfers.
     */
    static boolean isSignal(int kind) {
        return kind != EAGER && kind != OFFER && kind != DATA && kind != PIECE && kind != RETRACT && kind != FAILED;
    }

    static long subject(long context, int signature) {
        return context | (long) signature << SIGNATURE_SHIFT;
    }

    static long context(long subject) {
        return subject & ((1L << SIGNATURE_SHIFT) - 1);
    }

    static int signature(long subject) {
        return (int) (subject >>> SIGNATURE_SHIFT);
    }

    static int kind(long control) {
        return (int) (control >>> KIND_SHIFT);
    }

    static Element element(long control) {
        return Element.ofOrdinal((int) (control >>> ELEMENT_SHIFT) & ELEMENT_MASK);
    }

    static long envelope(long control) {
        return control & ((1L << ELEMENT_SHIFT) - 1);
    }
}
