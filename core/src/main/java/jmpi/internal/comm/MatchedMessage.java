package jmpi.internal.comm;

import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.p2p.UnexpectedMessage;
import jmpi.internal.startup.runtime.CallGuard;
import org.jspecify.annotations.Nullable;

/** An {@code MPI_Message}. Callers have entered the guard. */
public final class MatchedMessage {
    /** A guard separate from the communicator's, so the message can be received after the communicator is freed. */
    public final CallGuard guard;

    private final @Nullable UnexpectedMessage message;
    private boolean isReceived;

    /** Takes a probed message out of matching. Null stands for the empty message from the null rank. */
    public MatchedMessage(CallGuard communicators, @Nullable UnexpectedMessage message) {
        this.guard = communicators.child();
        this.message = message == null ? null : guard.runtime.engine.reserve(message);
    }

    /** An error names the message by {@code description}. */
    public Transfer irecv(BufferDescriptor buffer, Object description) {
        guard.runtime.buffers.writable(buffer, "buffer");
        if (isReceived) {
            throw new MpiException(MpiException.Reason.STATE, "the message (" + description + ") was already received");
        }
        guard.runtime.engine.effects++;
        isReceived = true;
        return message == null
                ? guard.runtime.engine.receiveNothing()
                : guard.runtime.engine.receive(message, buffer.element, buffer.memory, buffer.offset, buffer.bytes);
    }
}
