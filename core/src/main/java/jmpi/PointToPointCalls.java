package jmpi;

import java.util.Optional;
import java.util.function.Supplier;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.p2p.Arrival;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/** The part of {@link Communicator} that sends, receives and probes. */
abstract sealed class PointToPointCalls permits CollectiveCalls {
    private enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED
    }

    final Gate gate;
    final Session session;

    /** This rank's own group. */
    final Context own;

    /** The ranks that calls name, which between two groups are the other one. */
    final Context context;

    private final Engine engine;

    PointToPointCalls(Gate gate, Context own, Context context) {
        this.gate = gate;
        this.session = gate.session;
        this.own = own;
        this.context = context;
        this.engine = session.engine;
    }

    /** Returns this process's rank, from 0 to {@code size() - 1}. Any thread may call it, at any time. */
    public int rank() {
        return context.rank();
    }

    /** Returns the number of ranks. Any thread may call it, at any time. */
    public int size() {
        return own.size();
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
        sendAndWait("send", buffer, dest, tag, Mode.STANDARD);
    }

    /** As {@link #send}, but returns only once a receive has matched the message. */
    public void ssend(Buf buffer, int dest, int tag) {
        sendAndWait("ssend", buffer, dest, tag, Mode.SYNCHRONOUS);
    }

    /**
     * As {@link #send}, but never waits for the receiver: it sends a copy, which counts against {@code JMPI_MAX_SHARED}
     * until it has left.
     */
    public void bsend(Buf buffer, int dest, int tag) {
        sendAndWait("bsend", buffer, dest, tag, Mode.BUFFERED);
    }

    /**
     * As {@link #send}, by a program that knows that the receive has started. It is no faster, and safe if that is
     * wrong.
     */
    public void rsend(Buf buffer, int dest, int tag) {
        sendAndWait("rsend", buffer, dest, tag, Mode.STANDARD);
    }

    /** Waits until the buffered and released sends that this rank has started, on any communicator, have left. */
    public void flushBuffered() {
        gate.run(session.unattended::flush);
    }

    /** Starts a {@link #send}. */
    public Request isend(Buf buffer, int dest, int tag) {
        return sendWithRequest("isend", buffer, dest, tag, Mode.STANDARD);
    }

    /** Starts an {@link #ssend}. */
    public Request issend(Buf buffer, int dest, int tag) {
        return sendWithRequest("issend", buffer, dest, tag, Mode.SYNCHRONOUS);
    }

    /** Makes a {@link #bsend}, and returns a request that is complete. */
    public Request ibsend(Buf buffer, int dest, int tag) {
        return sendWithRequest("ibsend", buffer, dest, tag, Mode.BUFFERED);
    }

    /** Starts an {@link #rsend}. */
    public Request irsend(Buf buffer, int dest, int tag) {
        return sendWithRequest("irsend", buffer, dest, tag, Mode.STANDARD);
    }

    /** Makes a request that is an {@link #isend} each time that it is started. */
    public PersistentRequest sendInit(Buf buffer, int dest, int tag) {
        return persistentSend(buffer, dest, tag, () -> isend(buffer, dest, tag));
    }

    /** Makes a request that is an {@link #issend} each time that it is started. */
    public PersistentRequest ssendInit(Buf buffer, int dest, int tag) {
        return persistentSend(buffer, dest, tag, () -> issend(buffer, dest, tag));
    }

    /** Makes a request that is an {@link #ibsend} each time that it is started. */
    public PersistentRequest bsendInit(Buf buffer, int dest, int tag) {
        return persistentSend(buffer, dest, tag, () -> ibsend(buffer, dest, tag));
    }

    /** Makes a request that is an {@link #irsend} each time that it is started. */
    public PersistentRequest rsendInit(Buf buffer, int dest, int tag) {
        return persistentSend(buffer, dest, tag, () -> irsend(buffer, dest, tag));
    }

    /**
     * Receives a message into the start of the buffer. A message that is too long or of another type is used up, leaves
     * the buffer as it was, and throws.
     *
     * @param source a rank, {@link Comm#ANY_SOURCE} or {@link Comm#NULL_RANK}
     * @param tag a tag or {@link Comm#ANY_TAG}
     */
    public Status recv(Buf buffer, int source, int tag) {
        long effects = session.enter();
        try {
            checkReceive(buffer, "buffer", source, tag, "tag");
            return source == Comm.NULL_RANK
                    ? Status.FROM_NULL_RANK
                    : awaitReceive("recv", Trace.begin(), startReceive(buffer, source, tag), buffer.type);
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** Starts a {@link #recv}. */
    public Request irecv(Buf buffer, int source, int tag) {
        long effects = session.enter();
        try {
            checkReceive(buffer, "buffer", source, tag, "tag");
            return source == Comm.NULL_RANK
                    ? new Request(gate, Status.FROM_NULL_RANK)
                    : new Request(gate, startReceive(buffer, source, tag), buffer.type);
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** Makes a request that is an {@link #irecv} each time that it is started. */
    public PersistentRequest recvInit(Buf buffer, int source, int tag) {
        gate.run(() -> checkReceive(buffer, "buffer", source, tag, "tag"));
        return new PersistentRequest(gate, () -> irecv(buffer, source, tag));
    }

    /** Sends and receives at once, so that ranks in a cycle cannot block each other. The buffers must not overlap. */
    public Status sendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        long effects = session.enter();
        try {
            checkSendRecv(send, dest, sendTag, recv, source, recvTag);
            Transfer sending = startSend(send, dest, sendTag, Mode.STANDARD);
            if (source == Comm.NULL_RANK) {
                session.await(sending, send.type);
                return Status.FROM_NULL_RANK;
            }
            return awaitReceive(
                    "sendRecv", Trace.begin(), engine.join(startReceive(recv, source, recvTag), sending), recv.type);
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** Starts a {@link #sendRecv}. The request is complete when both halves are, and cannot be cancelled. */
    public Request isendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        return gate.call(() -> {
            checkSendRecv(send, dest, sendTag, recv, source, recvTag);
            Transfer sending = startSend(send, dest, sendTag, Mode.STANDARD);
            return source == Comm.NULL_RANK
                    ? new Request(gate, sending, recv.type, Status.FROM_NULL_RANK)
                    : new Request(gate, engine.join(startReceive(recv, source, recvTag), sending), recv.type);
        });
    }

    /** As {@link #sendRecv}, with the message replacing what was sent. It makes a temporary copy of the buffer. */
    public Status sendRecvReplace(Buf buffer, int dest, int sendTag, int source, int recvTag) {
        return sendRecv(copyOf(buffer), dest, sendTag, buffer, source, recvTag);
    }

    /** Starts a {@link #sendRecvReplace}. */
    public Request isendRecvReplace(Buf buffer, int dest, int sendTag, int source, int recvTag) {
        return isendRecv(copyOf(buffer), dest, sendTag, buffer, source, recvTag);
    }

    /** Waits for a message that {@link #recv} would match, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        return gate.call(() -> {
            checkPattern(source, tag, "tag");
            return source == Comm.NULL_RANK ? Status.FROM_NULL_RANK : Status.of(awaitMessage(source, tag));
        });
    }

    /** As {@link #probe}, but returns nothing instead of waiting. */
    public Optional<Status> iprobe(int source, int tag) {
        long effects = session.enter();
        try {
            checkPattern(source, tag, "tag");
            if (source == Comm.NULL_RANK) {
                return Optional.of(Status.FROM_NULL_RANK);
            }
            Arrival message = engine.findMessage(context, source, tag);
            return message == null ? Optional.empty() : Optional.of(Status.of(message));
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** As {@link #probe}, but reserves the message, so that no other receive or probe can match it. */
    public Message mprobe(int source, int tag) {
        return gate.call(() -> {
            checkPattern(source, tag, "tag");
            return new Message(gate, source == Comm.NULL_RANK ? null : engine.reserve(awaitMessage(source, tag)));
        });
    }

    /** As {@link #mprobe}, but returns nothing instead of waiting. */
    public Optional<Message> improbe(int source, int tag) {
        return gate.call(() -> iprobe(source, tag).isPresent() ? Optional.of(mprobe(source, tag)) : Optional.empty());
    }

    /** Returns a way to the same ranks, for single messages that the program's own cannot match. */
    final Comm internal() {
        return new Comm(gate, context.withId(context.context() + Context.INTERNAL), null);
    }

    private void sendAndWait(String call, Buf buffer, int dest, int tag, Mode mode) {
        long effects = session.enter();
        try {
            checkSend(buffer, "buffer", dest, tag, "tag");
            CallEvent event = Trace.begin();
            session.await(startSend(buffer, dest, tag, mode), buffer.type);
            Trace.end(event, call, context, dest, tag, buffer.bytes);
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    private Request sendWithRequest(String call, Buf buffer, int dest, int tag, Mode mode) {
        long effects = session.enter();
        try {
            checkSend(buffer, "buffer", dest, tag, "tag");
            CallEvent event = Trace.begin();
            Request request = new Request(gate, startSend(buffer, dest, tag, mode), buffer.type);
            Trace.end(event, call, context, dest, tag, buffer.bytes);
            return request;
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    private PersistentRequest persistentSend(Buf buffer, int dest, int tag, Supplier<Request> starter) {
        gate.run(() -> checkSend(buffer, "buffer", dest, tag, "tag"));
        return new PersistentRequest(gate, starter);
    }

    private Buf copyOf(Buf buffer) {
        return gate.call(() -> {
            session.checkWritable(buffer, "buffer");
            Buf copy = Buf.temporary(buffer.element, buffer.bytes);
            buffer.copyTo(copy);
            return copy;
        });
    }

    private Arrival awaitMessage(int source, int tag) {
        CallEvent event = Trace.begin();
        Arrival message = engine.awaitMessage(context, source, tag);
        Trace.end(event, "probe", context, message.source(), message.tag(), message.bytes());
        return message;
    }

    private Status awaitReceive(String call, @Nullable CallEvent event, Transfer receive, Type type) {
        Status status = session.await(receive, type);
        Trace.end(event, call, context, status.source(), status.tag(), status.bytes);
        return status;
    }

    private Transfer startSend(Buf buffer, int dest, int tag, Mode mode) {
        if (dest == Comm.NULL_RANK) {
            return engine.alreadySent();
        }
        if (mode == Mode.BUFFERED) {
            session.unattended.sendCopy(context, dest, tag, buffer.element, buffer.memory, buffer.offset, buffer.bytes);
            return engine.alreadySent();
        }
        return engine.send(
                context,
                dest,
                tag,
                buffer.element,
                buffer.memory,
                buffer.offset,
                buffer.bytes,
                mode == Mode.SYNCHRONOUS);
    }

    private Transfer startReceive(Buf buffer, int source, int tag) {
        return engine.receive(context, source, tag, buffer.element, buffer.memory, buffer.offset, buffer.bytes);
    }

    private void checkSend(Buf buffer, String bufferName, int dest, int tag, String tagName) {
        gate.checkUsable();
        if ((dest < 0 || dest >= context.size()) && dest != Comm.NULL_RANK) {
            throw MpiException.badRank("dest", dest, context.size(), "or NULL_RANK");
        }
        if (tag < 0 && (!session.isMpj || tag == Comm.ANY_TAG)) {
            MpiException.checkTag(tagName, tag);
        }
        session.checkReadable(buffer, bufferName);
    }

    private void checkReceive(Buf buffer, String bufferName, int source, int tag, String tagName) {
        checkPattern(source, tag, tagName);
        session.checkWritable(buffer, bufferName);
    }

    private void checkPattern(int source, int tag, String tagName) {
        gate.checkUsable();
        if (source < Comm.NULL_RANK || source >= context.size()) {
            throw MpiException.badRank("source", source, context.size(), "ANY_SOURCE or NULL_RANK");
        }
        if (tag < Comm.ANY_TAG && !session.isMpj) {
            throw new MpiException(
                    MpiException.Reason.TAG,
                    tagName + " is " + tag + " but must be from 0 to " + Integer.MAX_VALUE + ", or ANY_TAG");
        }
    }

    private void checkSendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        checkSend(send, "send", dest, sendTag, "sendTag");
        checkReceive(recv, "recv", source, recvTag, "recvTag");
        if (send.overlaps(recv) && dest != Comm.NULL_RANK && source != Comm.NULL_RANK) {
            throw new MpiException(MpiException.Reason.BUFFER, "send overlaps recv; they must be apart");
        }
    }
}
