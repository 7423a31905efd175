package jmpi.internal.transport.spi;

import java.util.concurrent.locks.Lock;
import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Carries packets between ranks, reliably and in order for each pair. A packet is two header words, which mean nothing
 * to the transport, and a payload. One thread at a time calls it.
 */
public interface Transport extends PacketSource, AutoCloseable {
    /** No packet that holds a whole message has a longer payload. */
    int MAX_PAYLOAD_BYTES = 32 << 10;
    /** Every link takes a payload of this length. */
    int SAFE_PAYLOAD_BYTES = 4 << 10;

    /** The largest payload of one packet to this peer, a multiple of 64. */
    int maxPayloadBytes(int peer);

    /** As {@link #maxPayloadBytes}, for a piece of a longer message, which its receiver never has to keep. */
    default int maxFragmentBytes(int peer) {
        return maxPayloadBytes(peer);
    }

    /**
     * Copies a packet out, or returns false and sends nothing if there is no room for it now.
     *
     * @throws IllegalStateException if the payload's memory was closed; nothing is delivered and the link stays usable
     */
    boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes);

    /** Returns null if the only way to the peer is {@link #trySend}. */
    default @Nullable Endpoint endpoint(int peer) {
        return null;
    }

    /** Tells whether all packets for this peer will reach it even if this rank polls no more. */
    boolean haveLeft(int peer);

    /**
     * Asks to be woken by the next packet or {@link HostMemory#wake}, with a full fence. The caller then polls, checks
     * once more what it waits for, and calls {@link #sleep} if nothing has happened.
     */
    void arm();

    /** Sleeps unless something has happened since {@link #arm}. It may return early for no reason. */
    void sleep(long timeoutNs);

    /** As {@link #sleep(long)}, with a lock given up meanwhile, under which other threads may use the transport. */
    default void sleep(long timeoutNs, Lock lock) {
        lock.unlock();
        try {
            sleep(timeoutNs);
        } finally {
            lock.lock();
        }
    }

    /**
     * Returns null unless the peer will send nothing more, and all that it did send has been delivered.
     *
     * @return words that complete "the peer, which ..."
     */
    @Nullable
    String whyGone(int peer);

    /** Tells whether a packet from this rank to itself may be waiting behind one that a peer has not finished. */
    default boolean mayHoldOwnPackets() {
        return false;
    }

    /** Tells whether {@link #whyGone} has an answer, as far as that can be known without making a connection. */
    default boolean isKnownGone(int peer) {
        return whyGone(peer) != null;
    }

    /**
     * Tells whether the peer is known to have ended without closing. It makes no connection, and a sink may call it.
     */
    default boolean hasDied(int peer) {
        return false;
    }

    /** Tells whether a death could be the reason for {@link #whyGone}. */
    default boolean mayHaveDied(int peer) {
        return false;
    }

    /** Tells whether data that a dead peer had sent may yet arrive, and be written to this rank's memory. */
    default boolean mayStillDeliver(int peer) {
        return false;
    }

    /** Tells whether the peer has closed and needs nothing more of this rank. It makes no connection. */
    default boolean hasEndedCleanly(int peer) {
        return false;
    }

    /**
     * Lets go of a peer that has ended. Later packets for it are dropped, and RDMA with it fails. No sink may call it.
     */
    default void release(int peer) {}

    /** Ends this rank's part. It must not wait for peers, since it also runs while an exception unwinds the program. */
    @Override
    void close();
}
