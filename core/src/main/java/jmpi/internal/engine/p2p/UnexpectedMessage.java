package jmpi.internal.engine.p2p;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: the packet that brought it, kept for later. */
public final class UnexpectedMessage {
    public int peer;
    public long context;
    long envelope;
    long control;
    int signature;
    long sequence;

    final byte[] storage;
    final ContiguousMemory payload;
    /** The message's length, which for an RTS is not the payload's. */
    long bytes;

    int payloadBytes;

    final KeyedQueues.Link<UnexpectedMessage> exact = new KeyedQueues.Link<>(this);
    /** By shape, and made when first needed. */
    private KeyedQueues.@Nullable Link<UnexpectedMessage> @Nullable [] wildcards;

    UnexpectedMessage(int capacityBytes) {
        storage = new byte[capacityBytes];
        payload = ContiguousMemory.of(storage);
    }

    KeyedQueues.Link<UnexpectedMessage> link(int shape) {
        if (shape == Envelopes.EXACT) {
            return exact;
        }
        if (wildcards == null) {
            wildcards = KeyedQueues.newLinks(Envelopes.SHAPES);
        }
        KeyedQueues.Link<UnexpectedMessage> link = wildcards[shape];
        if (link == null) {
            link = new KeyedQueues.Link<>(this);
            wildcards[shape] = link;
        }
        return link;
    }

    boolean isRts() {
        return Packets.kind(control) == Packets.RTS;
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
