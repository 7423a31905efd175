package jmpi.ucx;

import jmpi.ffi.RawMemory;

/**
 * The layout of an active message. UCX may reorder messages, so each is numbered within its pair of ranks.
 *
 * <pre>
 * | control : 64 | subject : 64 | kind : 8, source : 24 | number : 32 | payload ...
 * </pre>
 */
final class Frame {
    /** Carries one of the engine's packets. */
    static final int PACKET = 0;

    /** Carries nothing; sending it makes UCX watch the peer. */
    static final int HELLO = 1;

    /** The sender's last frame. Its payload is the sender's address, for the answer. */
    static final int DISCONNECT = 2;

    /** Carries several packets, each as a frame whose number is its payload's length. */
    static final int BATCH = 3;

    static final int HEADER_BYTES = 24;

    private static final int SUBJECT = 8;
    private static final int SENDER = 16;
    private static final int NUMBER = 20;
    private static final int KIND_SHIFT = 24;

    private Frame() {}

    static void putHeader(long frame, int kind, int source, int number, long control, long subject) {
        RawMemory.putLong(frame, control);
        RawMemory.putLong(frame + SUBJECT, subject);
        RawMemory.putInt(frame + SENDER, kind << KIND_SHIFT | source);
        RawMemory.putInt(frame + NUMBER, number);
    }

    /** Returns the room that a packet takes in a batch, where payloads stay aligned. */
    static int batchedBytes(int payloadBytes) {
        return HEADER_BYTES + (int) RawMemory.alignUp(payloadBytes, Long.BYTES);
    }

    static long control(long frame) {
        return RawMemory.getLong(frame);
    }

    static long subject(long frame) {
        return RawMemory.getLong(frame + SUBJECT);
    }

    static int kind(long frame) {
        return RawMemory.getInt(frame + SENDER) >>> KIND_SHIFT;
    }

    static int source(long frame) {
        return RawMemory.getInt(frame + SENDER) & ((1 << KIND_SHIFT) - 1);
    }

    static int number(long frame) {
        return RawMemory.getInt(frame + NUMBER);
    }
}
