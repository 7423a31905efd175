package jmpi.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.Transport;

/** What is on its way to one rank. Each sender's packets stay in order; all else happens in a random order. */
final class Wire {
    private record Packet(int source, long control, long subject, byte[] payload) {}

    /** Ranks run one at a time, and a sink is done with a payload when it returns. */
    private static final long PAYLOAD = RawMemory.allocateForever(Transport.MAX_PAYLOAD_BYTES);

    private final SplittableRandom random;
    private final Map<Integer, ArrayDeque<Packet>> bySource = new HashMap<>();
    private final List<Consumer<PacketSink>> events = new ArrayList<>();

    Wire(SplittableRandom random) {
        this.random = random;
    }

    void add(int source, long control, long subject, Memory payload, long offset, int bytes) {
        byte[] copy = new byte[bytes];
        Memory.copy(payload, offset, FlatMemory.of(MemorySegment.ofArray(copy)), 0, bytes);
        bySource.computeIfAbsent(source, _ -> new ArrayDeque<>(2)).add(new Packet(source, control, subject, copy));
        events.add(sink -> deliverOldest(source, sink));
    }

    void later(Runnable event) {
        events.add(_ -> event.run());
    }

    boolean isEmpty() {
        return events.isEmpty();
    }

    boolean poll(PacketSink sink) {
        if (events.isEmpty()) {
            return false;
        }
        Collections.swap(events, random.nextInt(events.size()), events.size() - 1);
        events.removeLast().accept(sink);
        return true;
    }

    private void deliverOldest(int source, PacketSink sink) {
        Packet packet = bySource.get(source).remove();
        if (bySource.get(source).isEmpty()) {
            bySource.remove(source);
        }
        MemorySegment.copy(packet.payload, 0, RawMemory.ALL, JAVA_BYTE, PAYLOAD, packet.payload.length);
        sink.onPacket(packet.source, packet.control, packet.subject, PAYLOAD, packet.payload.length);
    }
}
