package jmpi.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.Transport;

/** A packet on its way. */
record Packet(int source, long control, long subject, byte[] payload) {
    /** Ranks run one at a time, and a sink is done with a payload when it returns. */
    private static final long PAYLOAD = RawMemory.allocate(Arena.global(), Transport.MAX_PAYLOAD_BYTES);

    static Packet copyOf(int source, long control, long subject, Memory payload, long offset, int bytes) {
        byte[] copy = new byte[bytes];
        Memory.copy(payload, offset, ContiguousMemory.of(MemorySegment.ofArray(copy)), 0, bytes);
        return new Packet(source, control, subject, copy);
    }

    void deliverTo(PacketSink sink) {
        MemorySegment.copy(payload, 0, RawMemory.ALL, JAVA_BYTE, PAYLOAD, payload.length);
        sink.onPacket(source, control, subject, PAYLOAD, payload.length);
    }
}
