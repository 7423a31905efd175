package jmpi.internal.transport.spi;

import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Lets a sender write a large message straight into the receiver's buffer.
 *
 * <p>The receiver grants access after the match and one piece at a time, so nothing is pinned for unmatched messages,
 * and any message fits any budget. Where either side declines, the rest of the data travels in packets instead.
 */
public interface RemoteWrites {
    int MAX_KEY_BYTES = 512;

    /** A piece of a receive buffer that is open to one peer. {@link #open} fills it in. */
    final class Grant {
        /** How much is open, from the offset that was asked for. */
        public long bytes;

        public int keyBytes;
        /** What {@link #close} has to let go of. */
        public @Nullable Object holding;
    }

    /** Hears that a write has finished, either inside {@link #write} or in a later {@link Transport#poll}. */
    @FunctionalInterface
    interface Completion {
        /** Any packet sent from here on reaches the peer after the data. */
        void onPutDone(long bytes);
    }

    /** Tells whether arrays have to be pinned before they are opened to this peer or written to it. */
    default boolean needsPins(int peer) {
        return false;
    }

    /** Tells whether a grant would be of any use to a sender of this memory. */
    boolean canWriteFrom(int peer, Memory source);

    /**
     * Opens all or the start of a range to {@code peer}, and stores the key to it at {@code keyAddress}.
     *
     * @return false if the range cannot be opened now
     */
    boolean open(int peer, Memory target, long offset, long bytes, long keyAddress, Grant grant);

    void close(int peer, Grant grant);

    /**
     * Starts to fill all or the start of the piece that a peer's key opens. The key is valid only during this call.
     *
     * @return false if nothing can be written now
     * @throws IllegalStateException if the source's memory was closed
     */
    boolean write(int peer, long keyAddress, Memory source, long offset, long bytes, Completion completion);
}
