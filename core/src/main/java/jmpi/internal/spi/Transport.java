package jmpi.internal.spi;

import jmpi.internal.memory.Memory;

/**
 * Carries packets between ranks, reliably and in order for each pair; a rank is also its own peer. A packet is two
 * header words, which mean nothing to the transport, and a payload. One thread at a time calls it.
 */
public interface Transport extends AutoCloseable {
    /** The largest payload of one packet: at least 1 KiB, and a multiple of 64. */
    int maxPayloadBytes();

    /**
     * Copies a packet out, or returns false and sends nothing if there is no room for it now.
     *
     * @throws IllegalStateException if the payload's memory was closed; nothing is delivered and the link stays usable
     */
    boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes);

    /** Delivers a packet if one has arrived, and tells whether anything happened. The sink may send but not poll. */
    boolean poll(PacketSink sink);

    /**
     * Asks to be woken by the next packet or {@link HostMemory#wake}, with a full fence. The caller then checks once
     * more what it waits for, and calls {@link #sleep} if that has not happened.
     */
    void arm();

    /** Sleeps unless something has happened since {@link #arm}. It may return early for no reason. */
    void sleep(long timeoutNs);

    /** Tells whether the peer's process has ended. If so, all that it sent has been delivered. */
    boolean hasExited(int peer);

    HostMemory hostMemory();

    RemoteWrites remoteWrites();

    /** Ends this rank's part. It must not wait for peers, since it also runs while an exception unwinds the program. */
    @Override
    void close();
}
