package jmpi;

import jmpi.internal.comm.MatchedMessage;
import jmpi.internal.engine.p2p.UnexpectedMessage;
import jmpi.internal.startup.runtime.CallGuard;
import org.jspecify.annotations.Nullable;

/** A message that {@link Comm#mprobe} has taken out of matching, so that only this object can receive it, once. */
public final class Message {
    private final Status status;
    private final MatchedMessage message;

    Message(CallGuard guard, @Nullable UnexpectedMessage probed) {
        this.status = Status.of(probed);
        this.message = new MatchedMessage(guard, probed);
    }
    /** Returns the message's source, tag, type and count. */
    public Status status() {
        return status;
    }

    /** {@code MPI_Mrecv}: receives the message, as {@link Comm#recv} would. */
    public Status recv(Buf buffer) {
        return irecv(buffer).waitFor();
    }

    /** {@code MPI_Imrecv}: starts to receive the message, as {@link Comm#irecv} would. */
    public Request irecv(Buf buffer) {
        return message.guard.call(
                () -> new Request(message.guard, message.irecv(buffer.descriptor(), status), buffer.type()));
    }
}
