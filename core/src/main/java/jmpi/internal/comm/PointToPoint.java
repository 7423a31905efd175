package jmpi.internal.comm;

import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.errors.ArgumentChecks;
import jmpi.internal.p2p.MessageEngine;
import jmpi.internal.p2p.SendMode;
import jmpi.internal.p2p.Transfer;
import jmpi.internal.p2p.UnexpectedMessage;
import jmpi.internal.process.Ranks;
import jmpi.internal.runtime.CallGuard;
import jmpi.internal.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's sends, receives and probes: it checks their arguments, and starts them in the {@link MessageEngine}.
 * Callers have entered the guard.
 */
public final class PointToPoint {
    /** MPI's send modes. A ready send is a standard one. */
    public enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED
    }

    public Hints hints = Hints.NONE;

    private final CallGuard guard;
    private final RankRuntime runtime;
    private final MessageEngine engine;

    /** The ranks that calls name. */
    private final Context context;

    /** What blocking calls return. It is valid until the caller waits again or leaves the guard. */
    private final MessageStatus status = new MessageStatus();

    PointToPoint(CallGuard guard, Context context) {
        this.guard = guard;
        this.runtime = guard.runtime;
        this.engine = runtime.engine;
        this.context = context;
    }

    /** The flight recorder sees it under the name {@code call}. */
    public void send(String call, BufferDescriptor buffer, int dest, int tag, Mode mode) {
        checkSend(buffer, "buffer", dest, tag, "tag");
        CallEvent event = Trace.begin();
        await(startSend(buffer, dest, tag, mode, SendMode.BLOCKING));
        runtime.trace.end(event, call, context, dest, tag, buffer.bytes);
    }

    public RequestState isend(String call, BufferDescriptor buffer, int dest, int tag, Mode mode) {
        checkSend(buffer, "buffer", dest, tag, "tag");
        CallEvent event = Trace.begin();
        RequestState request = new RequestState(guard, startSend(buffer, dest, tag, mode, SendMode.NONBLOCKING));
        runtime.trace.end(event, call, context, dest, tag, buffer.bytes);
        return request;
    }

    public MessageStatus recv(BufferDescriptor buffer, int source, int tag) {
        checkReceive(buffer, "buffer", source, tag, "tag");
        return source == Ranks.NULL_RANK
                ? fromNullRank()
                : awaitReceive("recv", Trace.begin(), startReceive(buffer, source, tag));
    }

    public RequestState irecv(BufferDescriptor buffer, int source, int tag) {
        checkReceive(buffer, "buffer", source, tag, "tag");
        return source == Ranks.NULL_RANK
                ? RequestState.fromNullRank(guard, null)
                : new RequestState(guard, startReceive(buffer, source, tag));
    }

    public MessageStatus sendRecv(
            BufferDescriptor send, int dest, int sendTag, BufferDescriptor recv, int source, int recvTag) {
        checkSendRecv(send, dest, sendTag, recv, source, recvTag);
        Transfer sending = startSend(send, dest, sendTag, Mode.STANDARD, SendMode.BLOCKING);
        if (source == Ranks.NULL_RANK) {
            await(sending);
            return fromNullRank();
        }
        return awaitReceive("sendRecv", Trace.begin(), engine.join(startReceive(recv, source, recvTag), sending));
    }

    public RequestState isendRecv(
            BufferDescriptor send, int dest, int sendTag, BufferDescriptor recv, int source, int recvTag) {
        checkSendRecv(send, dest, sendTag, recv, source, recvTag);
        Transfer sending = startSend(send, dest, sendTag, Mode.STANDARD, SendMode.NONBLOCKING);
        return source == Ranks.NULL_RANK
                ? RequestState.fromNullRank(guard, sending)
                : new RequestState(guard, engine.join(startReceive(recv, source, recvTag), sending));
    }

    /**
     * Checks the arguments once. A start checks only what can change: that the communicator and the buffer are still
     * there.
     */
    public RequestState.Starter sendInit(String call, BufferDescriptor buffer, int dest, int tag, Mode mode) {
        checkSend(buffer, "buffer", dest, tag, "tag");
        return () -> {
            buffer.checkReadable("buffer");
            CallEvent event = Trace.begin();
            Transfer send = startSend(buffer, dest, tag, mode, SendMode.NONBLOCKING);
            runtime.trace.end(event, call, context, dest, tag, buffer.bytes);
            return send;
        };
    }

    /** As {@link #sendInit}. */
    public RequestState.Starter recvInit(BufferDescriptor buffer, int source, int tag) {
        checkReceive(buffer, "buffer", source, tag, "tag");
        return () -> {
            buffer.checkReadable("buffer");
            return source == Ranks.NULL_RANK ? null : startReceive(buffer, source, tag);
        };
    }

    /** Returns null for the null rank. */
    public @Nullable UnexpectedMessage probe(int source, int tag) {
        checkPattern(source, tag, "tag");
        if (source == Ranks.NULL_RANK) {
            return null;
        }
        CallEvent event = Trace.begin();
        UnexpectedMessage message = engine.awaitMessage(context, source, tag);
        runtime.trace.end(event, "probe", context, message.source(), message.tag(), message.bytes());
        return message;
    }

    /** Returns null for the null rank, and if no message matches. */
    public @Nullable UnexpectedMessage iprobe(int source, int tag) {
        checkPattern(source, tag, "tag");
        return source == Ranks.NULL_RANK ? null : engine.findMessage(context, source, tag);
    }

    /** Returns a copy of a buffer that a receive is about to overwrite. */
    public BufferDescriptor copyOf(BufferDescriptor buffer) {
        runtime.buffers.writable(buffer, "buffer");
        BufferDescriptor copy = BufferDescriptor.temporary(buffer.element, buffer.bytes);
        buffer.copyTo(copy);
        return copy;
    }

    private void checkSend(BufferDescriptor buffer, String bufferName, int dest, int tag, String tagName) {
        guard.checkUsable();
        if ((dest < 0 || dest >= context.size()) && dest != Ranks.NULL_RANK) {
            throw ArgumentChecks.badRank("dest", dest, context.size(), "or NULL_RANK");
        }
        if (tag < 0 && (!runtime.isMpj || tag == Ranks.ANY)) {
            ArgumentChecks.checkTag(tagName, tag);
        }
        runtime.buffers.readable(buffer, bufferName);
    }

    private void checkReceive(BufferDescriptor buffer, String bufferName, int source, int tag, String tagName) {
        checkPattern(source, tag, tagName);
        runtime.buffers.writable(buffer, bufferName);
    }

    private MessageStatus fromNullRank() {
        status.setEmpty(Ranks.NULL_RANK);
        return status;
    }

    private MessageStatus awaitReceive(String call, @Nullable CallEvent event, Transfer receive) {
        await(receive);
        runtime.trace.end(event, call, context, status.source, status.tag, status.bytes);
        return status;
    }

    private void await(Transfer transfer) {
        try {
            runtime.progress.await(transfer);
        } catch (MpiException e) {
            engine.abandon(transfer, e);
            throw e;
        }
        try {
            status.setFrom(transfer);
        } finally {
            engine.recycle(transfer);
        }
    }

    private Transfer startSend(BufferDescriptor buffer, int dest, int tag, Mode mode, SendMode otherwise) {
        if (dest == Ranks.NULL_RANK) {
            return engine.alreadySent();
        }
        if (mode == Mode.BUFFERED) {
            runtime.detachedSends.sendCopy(
                    context, dest, tag, buffer.element, buffer.memory, buffer.offset, buffer.bytes);
            return engine.alreadySent();
        }
        return engine.send(
                context,
                0,
                dest,
                tag,
                buffer.element,
                buffer.memory,
                buffer.offset,
                buffer.bytes,
                mode == Mode.SYNCHRONOUS ? SendMode.SYNCHRONOUS : otherwise);
    }

    private Transfer startReceive(BufferDescriptor buffer, int source, int tag) {
        return engine.receive(context, 0, source, tag, buffer.element, buffer.memory, buffer.offset, buffer.bytes);
    }

    private void checkPattern(int source, int tag, String tagName) {
        guard.checkUsable();
        if (source < Ranks.NULL_RANK || source >= context.size()) {
            throw ArgumentChecks.badRank("source", source, context.size(), "ANY_SOURCE or NULL_RANK");
        }
        if ((source | tag) < 0) {
            hints.checkWildcards(source, tag);
        }
        if (tag < Ranks.ANY && !runtime.isMpj) {
            throw new MpiException(
                    MpiException.Reason.TAG,
                    tagName + " is " + tag + " but must be from 0 to " + Integer.MAX_VALUE + ", or ANY_TAG");
        }
    }

    private void checkSendRecv(
            BufferDescriptor send, int dest, int sendTag, BufferDescriptor recv, int source, int recvTag) {
        checkSend(send, "send", dest, sendTag, "sendTag");
        checkReceive(recv, "recv", source, recvTag, "recvTag");
        if (send.overlaps(recv) && dest != Ranks.NULL_RANK && source != Ranks.NULL_RANK) {
            throw new MpiException(MpiException.Reason.BUFFER, "send overlaps recv; they must be apart");
        }
    }
}
