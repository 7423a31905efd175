package jmpi.internal.transport.spi;

/** Where packets arrive. */
public interface PacketSource {
    /** Delivers packets that have arrived, and tells whether anything happened. The sink may send but not poll. */
    boolean poll(PacketSink sink);
}
