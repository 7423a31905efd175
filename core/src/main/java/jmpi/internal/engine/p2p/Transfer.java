package jmpi.internal.engine.p2p;

import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.transport.registration.ArrayPins;
import org.jspecify.annotations.Nullable;

/**
 * One send or receive in progress. Whoever started it gives it back with {@link MessageEngine#recycle} once it is done.
 */
public final class Transfer extends PendingOperation {

    static final long NOT_INDEXED = -1;

    /** Links in the list of {@link PostedQueue}. {@code newer} also links the spares of {@link TransferPool}. */
    @Nullable
    Transfer older;

    @Nullable
    Transfer newer;

    /** Its place among the posted receives that are hashed. */
    KeyedQueues.@Nullable Link<Transfer> link;

    /** The bits of an envelope that a receive's pattern ignores. */
    long wildcards;

    public boolean isSend;

    /** For a send, the rank that its call named. */
    public int dest = Ranks.ANY;

    /** The other side's index in the process table; {@link Ranks#ANY} until a wildcard receive is matched. */
    int peer;

    /** The peers whose messages a wildcard receive could match, as indexes in the process table. */
    int @Nullable [] candidates;

    long context;
    /** The call signature of this transfer's collective, or 0; and the signature of the message that it matched. */
    int signature;

    int messageSignature;

    /** A receive's pattern until it is matched, else the message's envelope. */
    public long envelope;

    Element element = Element.BYTE;
    Memory memory = ContiguousMemory.ADDRESSES;
    long offset;
    /** The buffer's length. */
    long bytes;

    public long messageBytes;
    boolean posted;
    long postOrder;
    public boolean cancelled;

    /** The kind of packet to send next, and whether the transfer is waiting in a {@link SendQueue} to send it. */
    int nextPacket;

    boolean isQueued;

    /** Whether this is no real send or receive, but only a queue entry for one control packet. */
    boolean standsAlone;

    @Nullable
    Transfer nextInQueue;

    /** Null until it is first needed. */
    @Nullable
    RendezvousState rendezvous;

    @Override
    public long context() {
        return context;
    }

    @Override
    public boolean hasLaterPart() {
        return partner != null && !done;
    }

    @Override
    public boolean isConfined() {
        return memory.isConfined();
    }

    @Override
    public boolean isSend() {
        return isSend;
    }

    @Override
    public boolean isUsersReceive() {
        return !isSend && Context.isForUser(context);
    }

    /** Returns the length of a send, or of the message that a receive has matched. */
    public long length() {
        return isSend ? bytes : messageBytes;
    }

    @Override
    public @Nullable PendingOperation outgoing() {
        return isSend ? this : partner;
    }

    @Override
    public int @Nullable [] candidates() {
        return posted && source() == Ranks.ANY ? candidates : null;
    }

    @Override
    public int signature() {
        return signature;
    }

    public int messageSignature() {
        return messageSignature;
    }

    long subject() {
        return Packets.subject(context, signature);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public Transfer pending() {
        return done && partner instanceof Transfer send ? send : this;
    }

    @Override
    public int peer() {
        return pending().peer;
    }

    public int source() {
        return Envelopes.source(envelope);
    }

    @Override
    public int tag() {
        return Envelopes.tag(envelope);
    }

    public long movedBytes() {
        return rendezvous == null ? 0 : rendezvous.movedBytes;
    }

    public long messageBytes() {
        return messageBytes;
    }

    /** Tells whether a received message was as long as its buffer. */
    public boolean filledBuffer() {
        return messageBytes == bytes;
    }

    public boolean failedBy(MpiException.Reason reason) {
        return failure != null && failure.reason() == reason;
    }

    @Override
    public @Nullable MpiException failure() {
        return failure != null || partner == null ? failure : partner.failure;
    }

    RendezvousState rendezvous() {
        if (rendezvous == null) {
            rendezvous = new RendezvousState();
        }
        return rendezvous;
    }

    /** If the buffer is an array that can be pinned, makes it native memory until the transfer is done. */
    void pin(ArrayPins pins) {
        if (pins.acquire(memory) instanceof ArrayPins.Lease lease) {
            rendezvous().lease = lease;
            offset = memory.position(offset);
            memory = lease.memory;
        }
    }

    /** Tells whether it is a send whose RTS a receiver may hold. */
    boolean isRendezvousSend() {
        return rendezvous != null && rendezvous.isSending;
    }

    /** Takes on a message's envelope, and tells whether the message may be copied into the buffer. */
    boolean accept(int sender, long control, long length) {
        peer = sender;
        envelope = Packets.envelope(control);
        messageBytes = length;
        Element sent = Packets.element(control);
        if (!element.accepts(sent, length)) {
            fail(MpiException.Reason.TYPE, describe(sent) + " but the buffer's type is " + element);
        } else if (length > bytes) {
            fail(
                    MpiException.Reason.TRUNCATED,
                    describe(sent) + " but the buffer is only " + element + "[" + element.countIn(bytes) + "]");
        } else if (!memory.isOpen()) {
            failAsClosed();
        }
        return failure == null;
    }

    /** Stores a part of the message, unless the buffer has been closed. */
    void fill(long start, Memory from, long fromOffset, long length) {
        try {
            Memory.copy(from, fromOffset, memory, offset + start, length);
        } catch (IllegalStateException closed) {
            failAsClosed();
        }
    }

    /** Stores the next bytes of a message that comes by a rendezvous. */
    void fillNext(long address, long length) {
        RendezvousState state = rendezvous();
        fill(state.movedBytes, ContiguousMemory.ADDRESSES, address, length);
        state.movedBytes += length;
    }

    void failAsClosed() {
        fail(
                MpiException.Reason.BUFFER,
                "the buffer was closed before its " + (isSend ? "send" : "receive") + " was complete");
    }

    void fail(MpiException.Reason reason, String message) {
        fail(new MpiException(reason, message));
    }

    private String describe(Element sent) {
        return "the message from rank " + source() + " with tag " + tag() + " is " + sent + "["
                + sent.countIn(messageBytes) + "]";
    }
}
