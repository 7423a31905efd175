package jmpi.internal.comm;

import jdk.jfr.FlightRecorder;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferChecks;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.base.process.UsualCaller;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.p2p.UnexpectedMessage;
import jmpi.internal.engine.progress.DetachedSends;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.engine.trace.CallEvent;
import jmpi.internal.engine.trace.Trace;
import jmpi.internal.startup.runtime.CallGate;
import jmpi.internal.startup.runtime.CallGuard;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's sends, receives and probes: it checks their arguments, and starts them in the {@link MessageEngine}.
 * A single send or receive enters the guard itself; callers of the rest have entered it.
 */
@SuppressWarnings("ReferenceEquality")
public final class PointToPoint {
    /** MPI's send modes. A ready send is a standard one. */
    public enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED
    }

    public Hints hints = Hints.NONE;

    private final CallGuard guard;
    private final CallGate gate;

    private final UsualCaller usualCaller;

    private final MessageEngine engine;

    private final ProgressEngine progress;

    private final DetachedSends detachedSends;

    private final BufferChecks buffers;

    private final SharedHeap heap;

    private final Trace trace;

    private final boolean allowsNegativeTags;

    /** The ranks that calls name. */
    private final Context context;

    private final int lastRank;

    PointToPoint(
            CallGuard guard,
            Context context,
            ProgressEngine progress,
            DetachedSends detachedSends,
            BufferChecks buffers,
            Trace trace,
            boolean allowsNegativeTags) {
        this.guard = guard;
        this.gate = guard.gate;
        this.usualCaller = gate.usualCaller;
        this.engine = progress.engine;
        this.progress = progress;
        this.detachedSends = detachedSends;
        this.buffers = buffers;
        this.heap = buffers.heap();
        this.trace = trace;
        this.allowsNegativeTags = allowsNegativeTags;
        this.context = context;
        this.lastRank = context.size() - 1;
    }

    /**
     * Starts a standard send, and waits for it if it blocks. If no check could fail and nothing records the call, it
     * goes straight to the engine.
     *
     * @return null if the send is complete
     */
    public @Nullable Transfer send(
            Memory memory, long offset, long bytes, Datatype type, int dest, int tag, SendMode mode) {
        boolean blocks = mode == SendMode.BLOCKING;
        if (Thread.currentThread() != usualCaller.thread
                || guard.unusable != null
                || (dest | tag | (lastRank - dest)) < 0
                || type.isDerived
                || !(memory.needsNoChecks || memory.isOpenToAllThreadsOf(heap))) {
            return sendChecked(
                    blocks ? "send" : "isend", memory, offset, bytes, type, dest, tag, Mode.STANDARD, blocks);
        }
        long effects = engine.effects;
        try {
            Transfer send = engine.send(context, 0, dest, tag, type.element, memory, offset, bytes, mode);
            return send == engine.alreadySent ? null : awaitIf(blocks, send);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        }
    }

    /** As {@link #send}, in any mode. The profiler and the flight recorder see it under the name {@code call}. */
    public @Nullable Transfer sendChecked(
            String call,
            Memory memory,
            long offset,
            long bytes,
            Datatype type,
            int dest,
            int tag,
            Mode mode,
            boolean blocks) {
        long effects = gate.enter(call);
        try {
            if (guard.unusable != null
                    || (dest | tag | (lastRank - dest)) < 0
                    || type.isDerived
                    || !memory.needsNoChecks) {
                checkSend(memory, type, "buffer", dest, tag, "tag");
            }
            CallEvent event = Trace.begin();
            Transfer send = start(memory, offset, bytes, type.element, dest, tag, mode, blocks);
            Transfer running = send == engine.alreadySent ? null : awaitIf(blocks, send);
            trace.end(event, call, context, dest, tag, bytes);
            return running;
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    public void send(BufferDescriptor buffer, int dest, int tag) {
        var _ = send(buffer.memory, buffer.offset, buffer.bytes, buffer.type, dest, tag, SendMode.BLOCKING);
    }

    public Transfer isend(BufferDescriptor buffer, int dest, int tag) {
        return orAlreadySent(
                send(buffer.memory, buffer.offset, buffer.bytes, buffer.type, dest, tag, SendMode.NONBLOCKING));
    }

    /** Starts a receive, as {@link #send} does a send. */
    public Transfer irecv(Memory memory, long offset, long bytes, Datatype type, int source, int tag) {
        if (Thread.currentThread() != usualCaller.thread
                || guard.unusable != null
                || (source | tag | (lastRank - source)) < 0
                || type.isDerived
                || !(memory.needsNoChecks || memory.isOpenToAllThreadsOf(heap))) {
            return irecvChecked(memory, offset, bytes, type, source, tag);
        }
        long effects = engine.effects;
        try {
            return engine.receive(context, 0, source, tag, type.element, memory, offset, bytes);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        }
    }

    public Transfer irecv(BufferDescriptor buffer, int source, int tag) {
        return irecv(buffer.memory, buffer.offset, buffer.bytes, buffer.type, source, tag);
    }

    public void recv(BufferDescriptor buffer, int source, int tag) {
        var _ = awaitReceive("recv", irecv(buffer, source, tag));
    }

    /** Starts a send and a receive, and returns the receive. Waiting for it also waits for the send. */
    public Transfer sendRecv(
            BufferDescriptor send,
            int dest,
            int sendTag,
            BufferDescriptor recv,
            int source,
            int recvTag,
            boolean blocks) {
        if (guard.unusable != null
                || (dest | sendTag | source | recvTag | (lastRank - dest) | (lastRank - source)) < 0
                || send.type.isDerived
                || recv.type.isDerived
                || !(send.memory.needsNoChecks && recv.memory.needsNoChecks)) {
            checkSend(send.memory, send.type, "send", dest, sendTag, "sendTag");
            checkReceive(recv.memory, recv.type, "recv", source, recvTag, "recvTag");
        }
        if (send.overlaps(recv) && dest != Ranks.NULL_RANK && source != Ranks.NULL_RANK) {
            throw new MpiException(MpiException.Reason.BUFFER, "send overlaps recv; they must be apart");
        }
        Transfer sending =
                start(send.memory, send.offset, send.bytes, send.element, dest, sendTag, Mode.STANDARD, blocks);
        Transfer receive = source == Ranks.NULL_RANK
                ? engine.receiveNothing()
                : engine.receive(context, 0, source, recvTag, recv.element, recv.memory, recv.offset, recv.bytes);
        receive.partner = blocks && sending == engine.alreadySent ? null : sending;
        return receive;
    }

    /** Ends a blocking receive. The transfer describes its message until the caller waits again or leaves the guard. */
    public Transfer awaitReceive(String call, Transfer receive) {
        CallEvent event = FlightRecorder.isInitialized() ? Trace.begin() : null;
        await(receive);
        if (event != null) {
            trace.end(event, call, context, receive.source(), receive.tag(), receive.messageBytes);
        }
        return receive;
    }

    /** Checks the arguments now, as well as at each start. */
    public Starter sendInit(String call, BufferDescriptor buffer, int dest, int tag, Mode mode) {
        checkSend(buffer.memory, buffer.type, "buffer", dest, tag, "tag");
        return mode == Mode.STANDARD
                ? () -> isend(buffer, dest, tag)
                : () -> orAlreadySent(sendChecked(
                        call, buffer.memory, buffer.offset, buffer.bytes, buffer.type, dest, tag, mode, false));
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
        trace.end(event, "probe", context, message.source(), message.tag(), message.bytes());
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

    private @Nullable Transfer awaitIf(boolean blocks, Transfer send) {
        if (!blocks) {
            return send;
        }
        await(send);
        return null;
    }

    private Transfer orAlreadySent(@Nullable Transfer send) {
        return send == null ? engine.alreadySent : send;
    }

    private Transfer start(
            Memory memory, long offset, long bytes, Element element, int dest, int tag, Mode mode, boolean blocks) {
        if (dest == Ranks.NULL_RANK) {
            return engine.alreadySent;
        }
        if (mode == Mode.BUFFERED) {
            detachedSends.sendCopy(context, dest, tag, element, memory, offset, bytes);
            return engine.alreadySent;
        }
        SendMode protocol =
                mode == Mode.SYNCHRONOUS ? SendMode.SYNCHRONOUS : blocks ? SendMode.BLOCKING : SendMode.NONBLOCKING;
        return engine.send(context, 0, dest, tag, element, memory, offset, bytes, protocol);
    }

    private Transfer irecvChecked(Memory memory, long offset, long bytes, Datatype type, int source, int tag) {
        long effects = gate.enter("irecv");
        try {
            checkReceive(memory, type, "buffer", source, tag, "tag");
            return source == Ranks.NULL_RANK
                    ? engine.receiveNothing()
                    : engine.receive(context, 0, source, tag, type.element, memory, offset, bytes);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    private void checkSend(Memory memory, Datatype type, String bufferName, int dest, int tag, String tagName) {
        guard.checkUsable();
        if ((dest < 0 || dest > lastRank) && dest != Ranks.NULL_RANK) {
            throw ArgumentChecks.badRank("dest", dest, context.size(), "or NULL_RANK");
        }
        if (tag < 0 && (!allowsNegativeTags || tag == Ranks.ANY)) {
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
        if (source < Ranks.NULL_RANK || source > lastRank) {
            throw ArgumentChecks.badRank("source", source, context.size(), "ANY_SOURCE or NULL_RANK");
        }
        if ((source | tag) < 0) {
            hints.checkWildcards(source, tag);
        }
        if (tag < Ranks.ANY && !allowsNegativeTags) {
            throw new MpiException(
                    MpiException.Reason.TAG,
                    tagName + " is " + tag + " but must be from 0 to " + Integer.MAX_VALUE + ", or ANY_TAG");
        }
    }
}
