package jmpi.internal.p2p;

import java.lang.foreign.MemorySegment;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: the packet that brought it, kept for later. */
public final class Arrival {
    int peer;
    long context;
    long envelope;
    long control;
    int signature;
    long arrivalOrder;

    final byte[] storage;
    final FlatMemory payload;
    /** The message's length, which for an offer is not the payload's. */
    long bytes;

    int payloadBytes;

    private final KeyedQueues.Link<Arrival> exact = new KeyedQueues.Link<>(this);
    /** By shape, and made when first needed. */
    private KeyedQueues.@Nullable Link<Arrival> @Nullable [] wildcards;

    Arrival(int capacityBytes) {
        storage = new byte[capacityBytes];
        payload = FlatMemory.ofArray(storage, MemorySegment.ofArray(storage));
    }

    KeyedQueues.Link<Arrival> link(int shape) {
        if (shape == Envelopes.EXACT) {
            return exact;
        }
        if (wildcards == null) {
            wildcards = KeyedQueues.newLinks(Envelopes.SHAPES);
        }
        KeyedQueues.Link<Arrival> link = wildcards[shape];
        if (link == null) {
            link = new KeyedQueues.Link<>(this);
            wildcards[shape] = link;
        }
        return link;
    }

    boolean isOffer() {
        return Packets.kind(control) == Packets.OFFER;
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
