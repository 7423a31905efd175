package jmpi;

import java.util.Optional;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.p2p.Arrival;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that sends, receives and probes. */
abstract sealed class PointToPointCalls permits DataMovementCalls {
    final Session session;
    final Context context;
    private final Engine engine;

    /** Why the communicator takes no more calls, if it does not. */
    @Nullable
    String unusable;

    PointToPointCalls(Session session, Context context) {
        this.session = session;
        this.context = context;
        this.engine = session.engine;
    }

    /** Returns this process's rank, from 0 to {@code size() - 1}. Any thread may call it, at any time. */
    public int rank() {
        return context.rank();
    }

    /** Returns the number of ranks. Any thread may call it, at any time. */
    public int size() {
        return context.size();
    }

    /**
     * Sends the whole buffer, and returns when it may be changed. That may or may not be before the message is
     * received, so a program must not rely on either. Messages from one rank that match the same receive arrive in
     * order.
     *
     * @param dest a rank, or {@link Comm#NULL_RANK}
     * @param tag any number from 0
     */
    public void send(Buf buffer, int dest, int tag) {
        sendAndWait("send", buffer, dest, tag, false);
    }

    /** As {@link #send}, but returns only once a receive has matched the message. */
    public void ssend(Buf buffer, int dest, int tag) {
        sendAndWait("ssend", buffer, dest, tag, true);
    }

    /** Starts a {@link #send}. */
    public Request isend(Buf buffer, int dest, int tag) {
        return sendWithRequest("isend", buffer, dest, tag, false);
    }

    /** Starts an {@link #ssend}. */
    public Request issend(Buf buffer, int dest, int tag) {
        return sendWithRequest("issend", buffer, dest, tag, true);
    }

    /**
     * Receives a message into the start of the buffer. A message that is too long or of another type is used up, leaves
     * the buffer as it was, and throws.
     *
     * @param source a rank, {@link Comm#ANY_SOURCE} or {@link Comm#NULL_RANK}
     * @param tag a tag or {@link Comm#ANY_TAG}
     */
    public Status recv(Buf buffer, int source, int tag) {
        checkPattern(source, tag, "tag");
        buffer.checkWritable("buffer");
        return source == Comm.NULL_RANK
                ? Status.FROM_NULL_RANK
                : awaitReceive("recv", Trace.begin(), startReceive(buffer, source, tag));
    }

    /** Starts a {@link #recv}. */
    public Request irecv(Buf buffer, int source, int tag) {
        checkPattern(source, tag, "tag");
        buffer.checkWritable("buffer");
        return source == Comm.NULL_RANK
                ? new Request(session, Status.FROM_NULL_RANK)
                : new Request(session, startReceive(buffer, source, tag));
    }

    /** Sends and receives at once, so that ranks in a cycle cannot block each other. The buffers must not overlap. */
    public Status sendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        checkSendRecv(send, dest, sendTag, recv, source, recvTag);
        Transfer sending = startSend(send, dest, sendTag, false);
        if (source == Comm.NULL_RANK) {
            session.await(sending);
            return Status.FROM_NULL_RANK;
        }
        return awaitReceive("sendRecv", Trace.begin(), engine.join(startReceive(recv, source, recvTag), sending));
    }

    /** Starts a {@link #sendRecv}. The request is complete when both halves are, and cannot be cancelled. */
    public Request isendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        checkSendRecv(send, dest, sendTag, recv, source, recvTag);
        Transfer sending = startSend(send, dest, sendTag, false);
        return source == Comm.NULL_RANK
                ? new Request(session, sending, Status.FROM_NULL_RANK)
                : new Request(session, engine.join(startReceive(recv, source, recvTag), sending));
    }

    /** Waits for a message that {@link #recv} would match, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        checkPattern(source, tag, "tag");
        return source == Comm.NULL_RANK ? Status.FROM_NULL_RANK : Status.of(awaitMessage(source, tag));
    }

    /** As {@link #probe}, but returns nothing instead of waiting. */
    public Optional<Status> iprobe(int source, int tag) {
        checkPattern(source, tag, "tag");
        if (source == Comm.NULL_RANK) {
            return Optional.of(Status.FROM_NULL_RANK);
        }
        Arrival message = engine.findMessage(context, source, tag);
        return message == null ? Optional.empty() : Optional.of(Status.of(message));
    }

    /** As {@link #probe}, but reserves the message, so that no other receive or probe can match it. */
    public Message mprobe(int source, int tag) {
        checkPattern(source, tag, "tag");
        return new Message(session, source == Comm.NULL_RANK ? null : engine.reserve(awaitMessage(source, tag)));
    }

    /** As {@link #mprobe}, but returns nothing instead of waiting. */
    public Optional<Message> improbe(int source, int tag) {
        return iprobe(source, tag).isPresent() ? Optional.of(mprobe(source, tag)) : Optional.empty();
    }

    final void checkUsable() {
        session.checkUsable();
        if (unusable != null) {
            throw new MpiException(MpiException.Reason.STATE, unusable);
        }
    }

    private void sendAndWait(String call, Buf buffer, int dest, int tag, boolean synchronous) {
        checkSend(buffer, "buffer", dest, tag, "tag");
        CallEvent event = Trace.begin();
        session.await(startSend(buffer, dest, tag, synchronous));
        Trace.end(event, call, context, dest, tag, buffer.bytes);
    }

    private Request sendWithRequest(String call, Buf buffer, int dest, int tag, boolean synchronous) {
        checkSend(buffer, "buffer", dest, tag, "tag");
        CallEvent event = Trace.begin();
        Request request = new Request(session, startSend(buffer, dest, tag, synchronous));
        Trace.end(event, call, context, dest, tag, buffer.bytes);
        return request;
    }

    private Arrival awaitMessage(int source, int tag) {
        CallEvent event = Trace.begin();
        Arrival message = engine.awaitMessage(context, source, tag);
        Trace.end(event, "probe", context, message.source(), message.tag(), message.bytes());
        return message;
    }

    private Status awaitReceive(String call, @Nullable CallEvent event, Transfer receive) {
        Status status = session.await(receive);
        Trace.end(event, call, context, status.source(), status.tag(), status.bytes);
        return status;
    }

    private Transfer startSend(Buf buffer, int dest, int tag, boolean synchronous) {
        return dest == Comm.NULL_RANK
                ? engine.alreadySent()
                : engine.send(
                        context, dest, tag, buffer.element, buffer.memory, buffer.offset, buffer.bytes, synchronous);
    }

    private Transfer startReceive(Buf buffer, int source, int tag) {
        return engine.receive(context, source, tag, buffer.element, buffer.memory, buffer.offset, buffer.bytes);
    }

    private void checkSend(Buf buffer, String bufferName, int dest, int tag, String tagName) {
        checkUsable();
        if ((dest < 0 || dest >= size()) && dest != Comm.NULL_RANK) {
            throw badRank("dest", dest, "or NULL_RANK");
        }
        if (tag < 0) {
            throw MpiException.outOfRange(MpiException.Reason.TAG, tagName, tag, 0, Integer.MAX_VALUE);
        }
        buffer.checkReadable(bufferName);
    }

    private void checkPattern(int source, int tag, String tagName) {
        checkUsable();
        if (source < Comm.NULL_RANK || source >= size()) {
            throw badRank("source", source, "ANY_SOURCE or NULL_RANK");
        }
        if (tag < Comm.ANY_TAG) {
            throw new MpiException(
                    MpiException.Reason.TAG,
                    tagName + " is " + tag + " but must be from 0 to " + Integer.MAX_VALUE + ", or ANY_TAG");
        }
    }

    private void checkSendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        checkSend(send, "send", dest, sendTag, "sendTag");
        checkPattern(source, recvTag, "recvTag");
        recv.checkWritable("recv");
        if (send.overlaps(recv) && dest != Comm.NULL_RANK && source != Comm.NULL_RANK) {
            throw new MpiException(MpiException.Reason.BUFFER, "send overlaps recv; they must be apart");
        }
    }

    private MpiException badRank(String argument, int rank, String others) {
        return new MpiException(
                MpiException.Reason.RANK,
                argument + " is " + rank + " but must be from 0 to " + (size() - 1) + ", " + others);
    }
}
