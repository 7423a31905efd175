package jmpi.nativempi.job;

import jmpi.ffi.RawMemory;

/**
 * A packet as one message of the C MPI, with the request that moves it.
 *
 * <pre>
 * | request | control | subject | source : 32 | payload bytes : 32 | payload ... |
 *           |&lt;-------------------------- the message --------------------------&gt;|
 * </pre>
 */
final class Frame {
    static final int TAG = 0;

    /** A frame with this payload stays within the usual eager limits, so that a receive seldom waits for its sender. */
    static final int MAX_PAYLOAD_BYTES = (8 << 10) - RawMemory.CACHE_LINE_BYTES;

    static final int MESSAGE = 8;
    static final int CONTROL = 8;
    static final int SUBJECT = 16;
    static final int SOURCE_AND_BYTES = 24;
    static final int PAYLOAD = 32;
    static final int HEADER_BYTES = PAYLOAD - MESSAGE;
    static final int BYTES = MAX_PAYLOAD_BYTES + 2 * RawMemory.CACHE_LINE_BYTES;

    /** In place of the payload's length, says that the sender wants to hear when the receiver closes. */
    static final int HELLO = -1;

    /** In place of the payload's length, says that the sender has closed. */
    static final int DISCONNECT = -2;

    private Frame() {}
}
