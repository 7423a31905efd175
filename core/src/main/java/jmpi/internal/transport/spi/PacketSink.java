package jmpi.internal.transport.spi;

/** Takes the packets that a transport receives. */
@FunctionalInterface
public interface PacketSink {
    /** Handles a packet whose payload stays at {@code payloadAddress} only until this call returns. */
    void onPacket(int source, long control, long subject, long payloadAddress, int bytes);
}
