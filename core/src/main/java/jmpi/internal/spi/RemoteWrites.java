package jmpi.internal.spi;

import jmpi.internal.memory.Memory;

/**
 * Lets a sender write a large message straight into the receiver's buffer.
 *
 * <p>The receiver grants access after the match and one piece at a time, so a transport that has to pin memory pins
 * nothing for unmatched messages, and can fit any message into its budget. Where it grants nothing, the data travels in
 * packets instead.
 */
public interface RemoteWrites {
    int MAX_KEY_BYTES = 512;

    /** A piece of a receive buffer that is open to one peer. The transport fills it in. */
    final class Grant {
        /** How much is open: whole elements, from the offset that was asked for. */
        public long bytes;

        public int keyBytes;
    }

    /** Hears that a write has finished, either inside {@link #write} or in a later {@link Transport#poll}. */
    @FunctionalInterface
    interface Completion {
        /** Any packet sent from here on reaches the peer after the data. */
        void onWritten();
    }

    /**
     * Opens all or the start of a range to {@code peer}, and stores the key to it at {@code keyAddress}.
     *
     * @return false if the range cannot be opened now
     */
    boolean open(int peer, Memory target, long offset, long bytes, long keyAddress, Grant grant);

    void close(Grant grant);

    /**
     * Starts to fill the piece that a peer's key opens. The key is valid only during this call.
     *
     * @throws IllegalStateException if the source's memory was closed
     */
    void write(int peer, long keyAddress, Memory source, long offset, long bytes, Completion completion);
}
