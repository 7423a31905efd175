package jmpi.internal.coll.schedule;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.ScratchBuffer;
import jmpi.internal.engine.context.CallSignature;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/**
 * One rank's steps in a collective. Sends and receives start in order and run together until the next {@link #await}.
 */
public final class Schedule {
    /** A long copy polls for packets after each slice of this length, so that it does not hold up transfers. */
    private static final long COPY_SLICE_BYTES = 64 << 10;

    private enum Kind {
        SEND,
        RECEIVE,
        COPY,
        COPY_RUNS,
        REDUCE,
        REDUCE_HALVES,
        DIVIDE,
        AWAIT
    }

    private static final class Step {
        Kind kind = Kind.AWAIT;

        @Nullable
        Context context;

        int member;
        long bytes;
        Memory from = ContiguousMemory.ADDRESSES;
        long fromOffset;
        Memory operand = ContiguousMemory.ADDRESSES;
        long operandOffset;
        Memory to = ContiguousMemory.ADDRESSES;
        long toOffset;
        int runs;
        long fromStride;
        long toStride;
        long @Nullable [] operandOffsets;

        @Nullable
        Transfer transfer;

        Step from(Memory memory, long offset) {
            from = memory;
            fromOffset = offset;
            return this;
        }

        void to(Memory memory, long offset) {
            to = memory;
            toOffset = offset;
        }

        void clear() {
            from = ContiguousMemory.ADDRESSES;
            operand = ContiguousMemory.ADDRESSES;
            to = ContiguousMemory.ADDRESSES;
            transfer = null;
        }
    }

    private final MessageEngine engine;
    private final ProgressEngine progress;
    private final CollectiveCall whole;
    private final SharedHeap heap;

    /** One buffer for each call of {@link #scratch} since the last run ended. */
    private ScratchBuffer[] scratches = new ScratchBuffer[0];

    private int scratchesTaken;

    /** The call or stage that is being planned, and its ranks. */
    private CollectiveCall call;

    private @Nullable Context context;

    private Step[] steps = new Step[0];
    private SendMode mode = SendMode.NONBLOCKING;
    private int planned;
    private int started;
    private int finished;

    /** What is left of a long copy that no step depends on. */
    private final Step meanwhile = new Step();

    public Schedule(ProgressEngine progress, CollectiveCall whole, SharedHeap heap) {
        this.progress = progress;
        this.engine = progress.engine;
        this.whole = whole;
        this.call = whole;
        this.heap = heap;
    }

    /** Makes the next steps belong to a call, or to a stage of it. */
    public Schedule of(CollectiveCall part, Context ranks) {
        call = part;
        context = ranks;
        return this;
    }

    /** Returns temporary memory. */
    public Memory scratch(long bytes) {
        if (scratchesTaken == scratches.length) {
            scratches = Arrays.copyOf(scratches, scratchesTaken + 1);
            scratches[scratchesTaken] = new ScratchBuffer(heap);
        }
        return scratches[scratchesTaken++].take(bytes);
    }

    public void send(int dest, Memory memory, long offset, long bytes) {
        add(Kind.SEND, bytes).from(memory, offset).member = dest;
    }

    public void send(int dest, BufferLayout layout, int block) {
        send(dest, layout.memory(block), layout.offset(block), layout.bytes(block));
    }

    public void receive(int source, Memory memory, long offset, long bytes) {
        Step step = add(Kind.RECEIVE, bytes);
        step.member = source;
        step.to(memory, offset);
    }

    public void receive(int source, BufferLayout layout, int block) {
        receive(source, layout.memory(block), layout.offset(block), layout.bytes(block));
    }

    public void copy(Memory from, long fromOffset, Memory to, long toOffset, long bytes) {
        add(Kind.COPY, bytes).from(from, fromOffset).to(to, toOffset);
    }

    /** Copies equal runs in one step, however many ranks they are for. A stride may be negative. */
    public void copyRuns(
            Memory source, long from, long fromStride, Memory target, long to, long toStride, long runBytes, int runs) {
        Step step = add(Kind.COPY_RUNS, runBytes).from(source, from);
        step.to(target, to);
        step.runs = runs;
        step.fromStride = fromStride;
        step.toStride = toStride;
    }

    /** Copies this rank's own data from a block of the call's input to a block of its result, unless it is there. */
    public void copyOwn(int sendBlock, int recvBlock) {
        if (!call.inPlace) {
            copy(
                    call.send.memory(sendBlock),
                    call.send.offset(sendBlock),
                    call.recv.memory(recvBlock),
                    call.recv.offset(recvBlock),
                    call.send.bytes(sendBlock));
        }
    }

    /**
     * As {@link #copyOwn}, but a long copy is done while the rank would otherwise wait for transfers. A plan may call
     * it once, and no other step may touch either block.
     */
    public void copyOwnMeanwhile(int sendBlock, int recvBlock) {
        if (call.inPlace || !call.equals(whole) || call.send.bytes(sendBlock) <= COPY_SLICE_BYTES) {
            copyOwn(sendBlock, recvBlock);
            return;
        }
        meanwhile
                .from(call.send.memory(sendBlock), call.send.offset(sendBlock))
                .to(call.recv.memory(recvBlock), call.recv.offset(recvBlock));
        meanwhile.bytes = call.send.bytes(sendBlock);
    }

    /** The left operand is from the lower ranks. The result may replace either. */
    public void reduce(
            Memory left, long leftOffset, Memory right, long rightOffset, Memory out, long outOffset, long bytes) {
        Step step = add(Kind.REDUCE, bytes).from(left, leftOffset);
        step.operand = right;
        step.operandOffset = rightOffset;
        step.to(out, outOffset);
    }

    /** Reduces the first so many operands at {@code offsets} in one go, as half precision needs. */
    public void reduceHalves(Memory in, long[] offsets, int operands, Memory out, long outOffset, long bytes) {
        Step step = add(Kind.REDUCE_HALVES, bytes).from(in, 0);
        step.operandOffsets = offsets;
        step.runs = operands;
        step.to(out, outOffset);
    }

    /** Turns the sums of so many operands into averages. */
    public void divide(Memory memory, long offset, long bytes, int operands) {
        Step step = add(Kind.DIVIDE, bytes);
        step.runs = operands;
        step.to(memory, offset);
    }

    /** Holds later steps back until all earlier ones are complete. Every plan ends with this implicitly. */
    public void await() {
        add(Kind.AWAIT, 0);
    }

    public void run(int tag, int signature) {
        mode = SendMode.BLOCKING;
        try {
            for (Transfer awaited = advance(tag, signature); awaited != null; awaited = advance(tag, signature)) {
                if (meanwhile.bytes == 0) {
                    progress.await(awaited);
                } else {
                    copyIndependent(COPY_SLICE_BYTES);
                    engine.progress();
                }
            }
        } finally {
            mode = SendMode.NONBLOCKING;
        }
    }

    /** Takes all the steps that need no waiting. Returns what the next one waits for, or null after the last. */
    public @Nullable Transfer advance(int tag, int signature) {
        while (true) {
            while (started < planned && steps[started].kind != Kind.AWAIT) {
                start(steps[started], tag, signature);
                started++;
            }
            Transfer awaited = finishStarted();
            if (awaited != null) {
                return awaited;
            }
            if (started == planned) {
                copyIndependent(Long.MAX_VALUE);
                reset();
                return null;
            }
            started++;
        }
    }

    public void trim(long mostBytes) {
        for (ScratchBuffer scratch : scratches) {
            scratch.trim(mostBytes);
        }
    }

    /** Starts to cancel a failed run's transfers, and adds them to {@code unfinished}: they may still use buffers. */
    public void abandon(List<Transfer> unfinished) {
        for (int i = finished; i < planned; i++) {
            Transfer transfer = steps[i].transfer;
            if (transfer != null) {
                engine.startCancel(transfer);
                unfinished.add(transfer);
            }
            steps[i].clear();
        }
    }

    /** Follows {@link #abandon}, once its transfers are done or have been given up. */
    public void endFailedRun(boolean isScratchInUse) {
        for (int i = 0; i < scratchesTaken && isScratchInUse; i++) {
            scratches[i].abandon();
        }
        reset();
    }

    /** Throws if a transfer that is done has failed, or shows that a member is in another call. */
    public static void check(
            Transfer transfer, Context ranks, int member, Collective collective, Element element, long bytes) {
        if (transfer.failure != null
                || (!transfer.isSend
                        && (transfer.messageBytes != bytes || transfer.messageSignature() != transfer.signature()))) {
            throwForMismatch(transfer, ranks, member, collective, element, bytes);
        }
    }

    private void start(Step step, int tag, int signature) {
        Context ranks = requireNonNull(step.context);
        switch (step.kind) {
            case SEND ->
                step.transfer = engine.send(
                        ranks,
                        signature,
                        step.member,
                        tag,
                        whole.element,
                        step.from,
                        step.fromOffset,
                        step.bytes,
                        mode);
            case RECEIVE ->
                step.transfer = engine.receive(
                        ranks, signature, step.member, tag, whole.element, step.to, step.toOffset, step.bytes);
            case COPY -> Memory.copy(step.from, step.fromOffset, step.to, step.toOffset, step.bytes);
            case COPY_RUNS -> {
                for (int run = 0; run < step.runs; run++) {
                    Memory.copy(
                            step.from,
                            step.fromOffset + run * step.fromStride,
                            step.to,
                            step.toOffset + run * step.toStride,
                            step.bytes);
                }
            }
            case REDUCE -> {
                whole.reduce(
                        step.from,
                        step.fromOffset,
                        step.operand,
                        step.operandOffset,
                        step.to,
                        step.toOffset,
                        step.bytes);
                engine.onWritten(step.to, step.toOffset, step.bytes);
            }
            case REDUCE_HALVES -> {
                whole.reducer.reduceHalves(
                        (Predefined) whole.operation,
                        whole.element,
                        step.from,
                        requireNonNull(step.operandOffsets),
                        step.runs,
                        0,
                        step.to,
                        step.toOffset,
                        step.bytes);
                engine.onWritten(step.to, step.toOffset, step.bytes);
            }
            case DIVIDE -> whole.reducer.divide(whole.element, step.to, step.toOffset, step.bytes, step.runs);
            case AWAIT -> throw new AssertionError();
        }
    }

    private void copyIndependent(long mostBytes) {
        long bytes = Math.min(mostBytes, meanwhile.bytes);
        if (bytes > 0) {
            Memory.copy(meanwhile.from, meanwhile.fromOffset, meanwhile.to, meanwhile.toOffset, bytes);
            meanwhile.fromOffset += bytes;
            meanwhile.toOffset += bytes;
            meanwhile.bytes -= bytes;
        }
    }

    private @Nullable Transfer finishStarted() {
        for (; finished < started; finished++) {
            Step step = steps[finished];
            Transfer transfer = step.transfer;
            if (transfer != null) {
                if (!transfer.isDone()) {
                    return transfer;
                }
                check(transfer, requireNonNull(step.context), step.member, whole.collective, whole.element, step.bytes);
                engine.recycle(transfer);
            }
            step.clear();
        }
        return null;
    }

    private static void throwForMismatch(
            Transfer transfer, Context ranks, int member, Collective collective, Element element, long bytes) {
        if (transfer.failure() instanceof MpiException failure
                && (CommunicatorFaults.isFault(failure) || failure.reason() == MpiException.Reason.UNREACHABLE)) {
            transfer.throwIfFailed();
        }
        if (!transfer.isSend() && transfer.messageSignature() != transfer.signature()) {
            throw CallSignature.mismatch(
                    transfer.signature(), transfer.messageSignature(), "rank " + ranks.communicatorRank(member));
        }
        if (!transfer.isSend() && !transfer.filledBuffer()) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the ranks' counts do not match: " + collective.label() + " got " + transfer.messageBytes()
                            + " bytes from rank " + ranks.communicatorRank(member) + " where this rank expects "
                            + bytes);
        }
        if (transfer.failedBy(MpiException.Reason.TYPE)) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "the ranks' types do not match: " + collective.label() + " got another type from rank "
                            + ranks.communicatorRank(member) + " where this rank expects " + element);
        }
        transfer.throwIfFailed();
    }

    private void reset() {
        meanwhile.bytes = 0;
        meanwhile.clear();
        planned = 0;
        started = 0;
        finished = 0;
        while (scratchesTaken > 0) {
            scratches[--scratchesTaken].recycle();
        }
    }

    private Step add(Kind kind, long bytes) {
        if (planned == steps.length) {
            steps = Arrays.copyOf(steps, 2 * planned + 8);
            for (int i = planned; i < steps.length; i++) {
                steps[i] = new Step();
            }
        }
        Step step = steps[planned++];
        step.kind = kind;
        step.context = context;
        step.bytes = bytes;
        return step;
    }
}
