package jmpi.tcp;

import jmpi.ffi.RawMemory;

/**
 * The layout of a packet in a connection's stream. Payloads are padded, so that each stays aligned.
 *
 * <pre>
 * | control : 64 | subject : 64 | length : 64 | payload ...
 * </pre>
 */
final class Frame {
    static final int HEADER_BYTES = 24;

    /** Each frame costs a system call, so a long message uses the longest frames that still fit in the CPU's cache. */
    static final int MAX_PAYLOAD_BYTES = 128 << 10;

    /** The length of the last frame of a rank that closes. A stream that ends without it was cut off. */
    static final int DISCONNECT = -1;

    static final int CONTROL = 0;
    static final int SUBJECT = 8;
    static final int LENGTH = 16;

    private Frame() {}

    static int bytesFor(int payloadBytes) {
        return HEADER_BYTES + (payloadBytes + Long.BYTES - 1 & -Long.BYTES);
    }

    static void putHeader(long frame, long control, long subject, int length) {
        RawMemory.putLong(frame + CONTROL, control);
        RawMemory.putLong(frame + SUBJECT, subject);
        RawMemory.putLong(frame + LENGTH, length);
    }
}
