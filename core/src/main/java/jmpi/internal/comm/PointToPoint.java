package jmpi.internal.comm;

import jdk.jfr.FlightRecorder;
import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.datatype.BufferChecks;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.datatype.Datatype;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.errors.ArgumentChecks;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.MessageEngine;
import jmpi.internal.p2p.SendMode;
import jmpi.internal.p2p.Transfer;
import jmpi.internal.p2p.UnexpectedMessage;
import jmpi.internal.process.Ranks;
import jmpi.internal.progress.ProgressEngine;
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
    private final ProgressEngine progress;
    private final BufferChecks buffers;

    /** The ranks that calls name. */
    private final Context context;

    private final int size;

    PointToPoint(CallGuard guard, Context context) {
        this.guard = guard;
        this.runtime = guard.runtime;
        this.engine = runtime.engine;
        this.progress = runtime.progress;
        this.buffers = runtime.buffers;
        this.context = context;
        this.size = context.size();
    }

    /** Starts a send, and waits for it if it blocks. The flight recorder sees it under the name {@code call}. */
    @SuppressWarnings("ReferenceEquality")
    public Transfer send(
            String call,
            Memory memory,
            long offset,
            long bytes,
            Datatype type,
            int dest,
            int tag,
            Mode mode,
            boolean blocks) {
        if (guard.unusable != null || (dest | tag | (size - 1 - dest)) < 0 || type.isDerived || !memory.needsNoChecks) {
            checkSend(memory, type, "buffer", dest, tag, "tag");
        }
        SendMode sendMode = blocks ? SendMode.BLOCKING : SendMode.NONBLOCKING;
        CallEvent event = FlightRecorder.isInitialized() ? Trace.begin() : null;
        Transfer send = mode == Mode.STANDARD && dest >= 0
                ? engine.send(context, 0, dest, tag, type.element, memory, offset, bytes, sendMode)
                : sendUnusually(memory, offset, bytes, type.element, dest, tag, mode, sendMode);
        if (blocks && send != engine.alreadySent) {
            await(send);
        }
        if (event != null) {
            runtime.trace.end(event, call, context, dest, tag, bytes);
        }
        return send;
    }

    public void send(BufferDescriptor buffer, int dest, int tag) {
        var _ = send("send", buffer.memory, buffer.offset, buffer.bytes, buffer.type, dest, tag, Mode.STANDARD, true);
    }

    public Transfer isend(BufferDescriptor buffer, int dest, int tag) {
        return send("isend", buffer.memory, buffer.offset, buffer.bytes, buffer.type, dest, tag, Mode.STANDARD, false);
    }

    public Transfer irecv(Memory memory, long offset, long bytes, Datatype type, int source, int tag) {
        if (guard.unusable != null
                || (source | tag | (size - 1 - source)) < 0
                || type.isDerived
                || !memory.needsNoChecks) {
            checkReceive(memory, type, "buffer", source, tag, "tag");
        }
        return source == Ranks.NULL_RANK
                ? engine.receiveNothing()
                : engine.receive(context, 0, source, tag, type.element, memory, offset, bytes);
    }

    public Transfer irecv(BufferDescriptor buffer, int source, int tag) {
        return irecv(buffer.memory, buffer.offset, buffer.bytes, buffer.type, source, tag);
    }

    public void recv(BufferDescriptor buffer, int source, int tag) {
        var _ = awaitReceive("recv", irecv(buffer, source, tag));
    }

    /** Starts both halves. The receive stands for the pair. */
    public Transfer sendRecv(
            BufferDescriptor send,
            int dest,
            int sendTag,
            BufferDescriptor recv,
            int source,
            int recvTag,
            boolean blocks) {
        checkSend(send.memory, send.type, "send", dest, sendTag, "sendTag");
        checkReceive(recv.memory, recv.type, "recv", source, recvTag, "recvTag");
        if (send.overlaps(recv) && dest != Ranks.NULL_RANK && source != Ranks.NULL_RANK) {
            throw new MpiException(MpiException.Reason.BUFFER, "send overlaps recv; they must be apart");
        }
        Transfer sending = dest == Ranks.NULL_RANK
                ? engine.alreadySent
                : engine.send(
                        context,
                        0,
                        dest,
                        sendTag,
                        send.element,
                        send.memory,
                        send.offset,
                        send.bytes,
                        blocks ? SendMode.BLOCKING : SendMode.NONBLOCKING);
        Transfer receive = source == Ranks.NULL_RANK
                ? engine.receiveNothing()
                : engine.receive(context, 0, source, recvTag, recv.element, recv.memory, recv.offset, recv.bytes);
        receive.partner = sending;
        return receive;
    }

    /** Ends a blocking receive. The transfer describes its message until the caller waits again or leaves the guard. */
    public Transfer awaitReceive(String call, Transfer receive) {
        CallEvent event = FlightRecorder.isInitialized() ? Trace.begin() : null;
        await(receive);
        if (event != null) {
            runtime.trace.end(event, call, context, receive.source(), receive.tag(), receive.messageBytes);
        }
        return receive;
    }

    /** Checks the arguments now, as well as at each start. */
    public Starter sendInit(String call, BufferDescriptor buffer, int dest, int tag, Mode mode) {
        checkSend(buffer.memory, buffer.type, "buffer", dest, tag, "tag");
        return () -> send(call, buffer.memory, buffer.offset, buffer.bytes, buffer.type, dest, tag, mode, false);
    }

    /** As {@link #sendInit}. */
    public Starter recvInit(BufferDescriptor buffer, int source, int tag) {
        checkReceive(buffer.memory, buffer.type, "buffer", source, tag, "tag");
        return () -> irecv(buffer.memory, buffer.offset, buffer.bytes, buffer.type, source, tag);
    }

    /** Returns null for the null rank. */
    public @Nullable UnexpectedMessage probe(int source, int tag) {
        checkPattern(source, tag, "tag");
        if (source == Ranks.NULL_RANK) {
            return null;
        }
        CallEvent event = Trace.begin();
        UnexpectedMessage message = progress.awaitMessage(context, source, tag);
        runtime.trace.end(event, "probe", context, message.source(), message.tag(), message.bytes());
        return message;
    }

    /** Returns null for the null rank, and if no message matches. */
    public @Nullable UnexpectedMessage iprobe(int source, int tag) {
        checkPattern(source, tag, "tag");
        return source == Ranks.NULL_RANK ? null : progress.findMessage(context, source, tag);
    }

    /** Returns a copy of a buffer that a receive is about to overwrite. */
    public BufferDescriptor copyOf(BufferDescriptor buffer) {
        buffers.writable(buffer, "buffer");
        BufferDescriptor copy = BufferDescriptor.temporary(buffer.element, buffer.bytes);
        buffer.copyTo(copy);
        return copy;
    }

    /** Ends a blocking call, and gives its transfer back. */
    public void await(Transfer transfer) {
        try {
            progress.await(transfer);
        } catch (MpiException e) {
            progress.abandon(transfer, e);
            throw e;
        }
        try {
            if (transfer.failure != null || transfer.partner != null) {
                transfer.throwIfFailed();
            }
        } finally {
            engine.recycle(transfer);
        }
    }

    private Transfer sendUnusually(
            Memory memory, long offset, long bytes, Element element, int dest, int tag, Mode mode, SendMode otherwise) {
        if (dest == Ranks.NULL_RANK) {
            return engine.alreadySent;
        }
        if (mode == Mode.BUFFERED) {
            runtime.detachedSends.sendCopy(context, dest, tag, element, memory, offset, bytes);
            return engine.alreadySent;
        }
        return engine.send(
                context,
                0,
                dest,
                tag,
                element,
                memory,
                offset,
                bytes,
                mode == Mode.SYNCHRONOUS ? SendMode.SYNCHRONOUS : otherwise);
    }

    private void checkSend(Memory memory, Datatype type, String bufferName, int dest, int tag, String tagName) {
        guard.checkUsable();
        if ((dest < 0 || dest >= size) && dest != Ranks.NULL_RANK) {
            throw ArgumentChecks.badRank("dest", dest, size, "or NULL_RANK");
        }
        if (tag < 0 && (!runtime.isMpj || tag == Ranks.ANY)) {
            ArgumentChecks.checkTag(tagName, tag);
        }
        buffers.check(memory, type, false, bufferName);
    }

    private void checkReceive(Memory memory, Datatype type, String bufferName, int source, int tag, String tagName) {
        checkPattern(source, tag, tagName);
        buffers.check(memory, type, true, bufferName);
    }

    private void checkPattern(int source, int tag, String tagName) {
        guard.checkUsable();
        if (source < Ranks.NULL_RANK || source >= size) {
            throw ArgumentChecks.badRank("source", source, size, "ANY_SOURCE or NULL_RANK");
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
}
