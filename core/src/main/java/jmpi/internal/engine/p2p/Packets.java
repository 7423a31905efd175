package jmpi.internal.engine.p2p;

import jmpi.internal.base.memory.Element;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.transport.spi.Transport;

/**
 * The kinds of packet, and the layout of a packet's control word.
 *
 * <pre>
 *  63    59 58      54 53         32 31      0
 * |  kind  | element  | source rank |   tag   |
 * </pre>
 *
 * <p>Only {@link #EAGER} and {@link #RTS} use more than the kind, and their subject word is the context. The subject of
 * the others is the id that the packet's receiver gave to the transfer, unless their kind says otherwise.
 */
public final class Packets {
    /** A whole message. */
    static final int EAGER = 0;
    /**
     * The envelope of a message whose data waits at the sender. Payload: bytes, send id, location, claims, address,
     * token, then any {@link FragmentDescriptor}s.
     */
    static final int RTS = 1;
    /** Gives back eager credit; the subject is the amount. */
    static final int CREDIT = 2;
    /** The receiver needs the send buffer no more. */
    static final int FIN = 3;
    /** Invites the sender to share a copy. Payload: the target's location. */
    static final int COPY_REQUEST = 4;
    /** Asks for data. Payload: receive id, granted bytes, key. With no bytes granted, the rest comes as packets. */
    static final int CTS = 5;
    /** The next fragment of a message. */
    static final int DATA = 6;
    /** All or the start of the granted fragment has been filled. Payload: the bytes of the message so far. */
    static final int PUT_DONE = 7;
    /** The sender's buffer was closed, so the rest of the message will never come. */
    static final int SEND_ABORTED = 8;
    /** A fragment of a message that the receiver can read. Payload: a {@link FragmentDescriptor}. */
    static final int FRAGMENT = 9;

    /**
     * Frees the fragments that have been read, and asks for more. Payload: the bytes of the message so far, receive id.
     */
    static final int GET_DONE = 10;

    /** The receiver cannot read the fragments, and wants packets for a while. Payload: as {@link #GET_DONE}. */
    static final int GET_FAILED = 11;

    /**
     * The sender takes an RTS back, if it is still unmatched. The subject is the sender's id, and the answer
     * {@link #FIN}.
     */
    static final int CANCEL = 12;

    /** The receiver has closed, and so will never match the RTS. */
    static final int REJECTED = 13;

    /**
     * The sender has long waited for the receiver in a collective. Subject: the communicator. Payload: tag and
     * signature.
     */
    static final int COLLECTIVE_WAITING = 14;

    /** Answers {@link #COLLECTIVE_WAITING}: after a failure, the sender has left the communicator's collectives. */
    static final int COLLECTIVE_FAILED = 15;

    /**
     * The receiver has read a buffer that the user can close, and asks whether it is still open. Payload: as
     * {@link #GET_DONE}. The answer is {@link #PUT_DONE} or {@link #SEND_ABORTED}.
     */
    static final int VERIFY = 16;

    /** A fragment that follows an RTS before any CTS. The subject is the sender's id. */
    static final int EARLY_DATA = 17;

    /** A process has died. Subject: its job. Payload: its rank there. */
    static final int DEATH = 18;

    /** The sender has ended the job. Payload: the message, in UTF-8. */
    static final int ABORT = 19;

    /** The communicator that the subject names has been revoked. */
    static final int REVOKE = 20;

    /** A step of an agreement. Subject: the communicator. Payload: the message. */
    static final int AGREEMENT = 21;

    /** The sender has long waited for the receiver, and asks for {@link #CLOSED} once the receiver closes. */
    static final int WAITING = 22;

    /** Answers {@link #WAITING}: the sender has closed its {@code Mpi}, and only finishes work already started. */
    static final int CLOSED = 23;

    /** As {@link #CTS}, from a receiver that took the token of an offer, and then could not read the message. */
    static final int READ_FAILED = 24;

    /** In place of a CTS's granted bytes: the receiver kept the {@link #EARLY_DATA}, so send only the rest. */
    static final long EARLY_DATA_KEPT = -1;

    /** The subject of an EAGER or RTS packet has the context below this bit, and a collective's signature above. */
    static final int SIGNATURE_SHIFT = ContextIds.BITS;

    /** An RTS's location when the sender will not write into the receive buffer, so the data goes as packets. */
    static final long PACKETS_ONLY = -2;

    /** An RTS's location when the receiver is to read the message by RDMA. */
    static final long BY_READS = -3;

    /** An RTS's location when the receiver can have the kernel read the message. Its address follows the claims. */
    static final long BY_ATTACH = -4;

    /** As {@link #BY_ATTACH}, for a buffer that the user can close. */
    static final long BY_ATTACH_CLOSABLE = -5;

    /** An RTS's location when a rank sends to itself from memory that it can always read. */
    static final long IN_OWN_SEND = -6;

    static final int MAX_RANKS = 1 << 22;

    /** Offsets of the words in a control packet's payload. */
    static final int FIRST = 0;

    static final int SECOND = 8;
    static final int THIRD = 16;
    static final int FOURTH = 24;
    static final int FIFTH = 32;

    static final int SIXTH = 40;

    static final int RTS_BYTES = 48;

    static final int MAX_CONTROL_BYTES = Transport.SAFE_PAYLOAD_BYTES;

    static final int KIND_SHIFT = 59;
    static final int ELEMENT_SHIFT = 54;
    private static final int ELEMENT_MASK = 31;

    static final long ENVELOPE_MASK = (1L << ELEMENT_SHIFT) - 1;
    static final long CONTEXT_MASK = (1L << SIGNATURE_SHIFT) - 1;

    private Packets() {}

    static long control(int kind) {
        return (long) kind << KIND_SHIFT;
    }

    static long control(int kind, Element element, long envelope) {
        return control(kind) | (long) element.number << ELEMENT_SHIFT | envelope;
    }

    /**
     * Tells whether a packet only steers a transfer that is under way, and so may overtake those of other transfers.
     */
    static boolean mayOvertake(int kind) {
        return kind != EAGER
                && kind != RTS
                && kind != DATA
                && kind != FRAGMENT
                && kind != CANCEL
                && kind != COLLECTIVE_FAILED
                && kind != AGREEMENT
                && kind != CLOSED;
    }

    static long subject(long context, int signature) {
        return context | (long) signature << SIGNATURE_SHIFT;
    }

    static long context(long subject) {
        return subject & CONTEXT_MASK;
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
        return control & ENVELOPE_MASK;
    }
}
