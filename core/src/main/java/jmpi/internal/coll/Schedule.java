package jmpi.internal.coll;

import java.util.Arrays;
import jmpi.MpiException;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's steps in a collective. Sends and receives start in order and run together until the next {@link #await}.
 */
public final class Schedule {
    private enum Kind {
        SEND,
        RECEIVE,
        COPY,
        REDUCE,
        AWAIT
    }

    private static final class Step {
        Kind kind = Kind.AWAIT;
        int member;
        long bytes;
        Memory from = FlatMemory.ADDRESSES;
        long fromOffset;
        Memory operand = FlatMemory.ADDRESSES;
        long operandOffset;
        Memory to = FlatMemory.ADDRESSES;
        long toOffset;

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
            from = FlatMemory.ADDRESSES;
            operand = FlatMemory.ADDRESSES;
            to = FlatMemory.ADDRESSES;
            transfer = null;
        }
    }

    private final Engine engine;
    private final Call call;
    private final Scratch scratch;
    private Step[] steps = new Step[0];
    private int planned;
    private int started;
    private int finished;

    Schedule(Engine engine, Call call, Scratch scratch) {
        this.engine = engine;
        this.call = call;
        this.scratch = scratch;
    }

    /** Returns temporary memory. A plan may ask once. */
    Memory scratch(long bytes) {
        return scratch.take(bytes);
    }

    void send(int dest, Memory memory, long offset, long bytes) {
        add(Kind.SEND, bytes).from(memory, offset).member = dest;
    }

    void send(int dest, Side side, int block) {
        send(dest, side.memory(), side.offset(block), side.bytes(block));
    }

    void receive(int source, Memory memory, long offset, long bytes) {
        Step step = add(Kind.RECEIVE, bytes);
        step.member = source;
        step.to(memory, offset);
    }

    void receive(int source, Side side, int block) {
        receive(source, side.memory(), side.offset(block), side.bytes(block));
    }

    void copy(Memory from, long fromOffset, Memory to, long toOffset, long bytes) {
        add(Kind.COPY, bytes).from(from, fromOffset).to(to, toOffset);
    }

    /** Copies this rank's own data from a block of the call's input to a block of its result, unless it is there. */
    void copyOwn(int sendBlock, int recvBlock) {
        if (!call.inPlace) {
            copy(
                    call.send.memory(),
                    call.send.offset(sendBlock),
                    call.recv.memory(),
                    call.recv.offset(recvBlock),
                    call.send.bytes(sendBlock));
        }
    }

    /** The left operand is from the lower ranks. The result may replace either. */
    void reduce(Memory left, long leftOffset, Memory right, long rightOffset, Memory out, long outOffset, long bytes) {
        Step step = add(Kind.REDUCE, bytes).from(left, leftOffset);
        step.operand = right;
        step.operandOffset = rightOffset;
        step.to(out, outOffset);
    }

    /** Holds later steps back until all earlier ones are complete. Every plan ends with this implicitly. */
    void await() {
        add(Kind.AWAIT, 0);
    }

    void run(Context context, int tag) {
        while (started < planned) {
            start(steps[started], context, tag);
            started++;
        }
        finishStarted(context);
        reset();
    }

    /** Takes back what it can of a run that failed. */
    void abandon() {
        for (int i = finished; i < planned; i++) {
            Transfer transfer = steps[i].transfer;
            if (transfer != null) {
                engine.withdraw(transfer);
            }
            steps[i].clear();
        }
        scratch.abandon();
        reset();
    }

    private void start(Step step, Context context, int tag) {
        switch (step.kind) {
            case SEND ->
                step.transfer = engine.send(
                        context, step.member, tag, call.element, step.from, step.fromOffset, step.bytes, false);
            case RECEIVE ->
                step.transfer =
                        engine.receive(context, step.member, tag, call.element, step.to, step.toOffset, step.bytes);
            case COPY -> Memory.copy(step.from, step.fromOffset, step.to, step.toOffset, step.bytes);
            case REDUCE ->
                call.reduce(
                        step.from,
                        step.fromOffset,
                        step.operand,
                        step.operandOffset,
                        step.to,
                        step.toOffset,
                        step.bytes);
            case AWAIT -> finishStarted(context);
        }
    }

    private void finishStarted(Context context) {
        for (; finished < started; finished++) {
            Step step = steps[finished];
            Transfer transfer = step.transfer;
            if (transfer != null) {
                engine.await(transfer);
                check(transfer, step, context);
                engine.recycle(transfer);
            }
            step.clear();
        }
    }

    private void check(Transfer transfer, Step step, Context context) {
        if (!transfer.isSend() && !transfer.filledBuffer()) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the ranks' counts do not match: " + call.collective.label() + " got " + transfer.messageBytes()
                            + " bytes from rank " + context.communicatorRank(step.member) + " where this rank expects "
                            + step.bytes);
        }
        if (transfer.failedBy(MpiException.Reason.TYPE)) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "the ranks' types do not match: " + call.collective.label() + " got another type from rank "
                            + context.communicatorRank(step.member) + " where this rank expects " + call.element);
        }
        transfer.throwIfFailed();
    }

    private void reset() {
        planned = 0;
        started = 0;
        finished = 0;
        scratch.giveBack();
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
        step.bytes = bytes;
        return step;
    }
}
