package jmpi;

import jmpi.internal.p2p.Arrival;
import org.jspecify.annotations.Nullable;

/** A message that {@link Comm#mprobe} has taken out of matching, so that only this object can receive it, once. */
public final class Message {
    private final Gate gate;
    private final Status status;
    /** Null for the empty message from the null rank. */
    private final @Nullable Arrival arrival;

    private boolean received;

    Message(Gate gate, @Nullable Arrival arrival) {
        // The message can still be received when its communicator has been freed.
        this.gate = new Gate(gate.session, gate.handler);
        this.arrival = arrival;
        this.status = arrival == null ? Status.FROM_NULL_RANK : Status.of(arrival);
    }

    /** Returns the message's source, tag, type and count. */
    public Status status() {
        return status;
    }

    /** Receives the message, as {@link Comm#recv} would. */
    public Status recv(Buf buffer) {
        return irecv(buffer).waitFor();
    }

    /** Starts to receive the message, as {@link Comm#irecv} would. */
    public Request irecv(Buf buffer) {
        return gate.call(() -> start(buffer));
    }

    private Request start(Buf buffer) {
        gate.session.checkWritable(buffer, "buffer");
        if (received) {
            throw new MpiException(MpiException.Reason.STATE, "the message (" + status + ") was already received");
        }
        gate.session.engine.effects++;
        received = true;
        return arrival == null
                ? new Request(gate, status)
                : new Request(
                        gate,
                        gate.session.engine.receive(
                                arrival, buffer.element, buffer.memory, buffer.offset, buffer.bytes),
                        buffer.type);
    }
}
