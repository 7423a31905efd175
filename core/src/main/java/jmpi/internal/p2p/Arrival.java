package jmpi.internal.p2p;

import java.lang.foreign.MemorySegment;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;

/** A message that came before its receive: the packet that brought it, kept for later. */
public final class Arrival {
    int peer;
    long context;
    long envelope;
    long control;

    final byte[] storage;
    final FlatMemory payload;
    /** The message's length, which for an offer is not the payload's. */
    long bytes;

    private final KeyedQueues.Link<Arrival> exact = new KeyedQueues.Link<>(this);
    private final KeyedQueues.Link<Arrival> anyTag = new KeyedQueues.Link<>(this);
    private final KeyedQueues.Link<Arrival> anySource = new KeyedQueues.Link<>(this);
    private final KeyedQueues.Link<Arrival> any = new KeyedQueues.Link<>(this);

    Arrival(int capacityBytes) {
        storage = new byte[capacityBytes];
        payload = FlatMemory.ofArray(storage, MemorySegment.ofArray(storage));
    }

    KeyedQueues.Link<Arrival> link(int shape) {
        return switch (shape) {
            case 0 -> exact;
            case 1 -> anyTag;
            case 2 -> anySource;
            default -> any;
        };
    }

    public int source() {
        return Envelopes.source(envelope);
    }

    public int tag() {
        return Envelopes.tag(envelope);
    }

    public Element element() {
        return Packets.element(control);
    }

    public long bytes() {
        return bytes;
    }
}
