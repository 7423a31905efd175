package jmpi.internal.transport.spi;

/** Registers memory, and moves data between two ranks' registered memory. Core decides what to register. */
public interface RdmaDevice {
    /** What {@link #register} returns when the device will not take the memory. */
    long REFUSED = 0;

    /** Hears of the end of a read or write, in a later poll. */
    @FunctionalInterface
    interface Completion {
        /** The data has not landed if the peer was lost. */
        void onDone(boolean landed);
    }

    /** Tells whether a read moves data with no help from the peer's processor, which over TCP it does not. */
    boolean offloadsReads();

    /** How many devices pin each registered page; 0 if registering pins nothing, as over TCP. */
    int pinsPerPage();

    /** What the transport has pinned for its own pools and queues. */
    long poolBytes();

    /** How much to leave unused, because those pools and queues may still grow. */
    long headroomBytes();

    /** Registers whole pages, and returns a handle or {@link #REFUSED}. A refusal is not reported to the user. */
    long register(long address, long bytes);

    void unregister(long handle, long bytes);

    /** Stores what a peer needs to reach a registration, and returns its length, or 0 if it does not fit. */
    int packKey(long handle, long keyAddress, int capacityBytes);

    /**
     * Starts a write, which has landed once the data is in the peer's memory. The key is valid only during this call.
     */
    void write(
            int peer,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done);

    /** As {@link #write}, the other way. */
    void read(
            int peer,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done);
}
