package jmpi;

import static java.util.Objects.requireNonNull;

import jmpi.ffi.RawMemory;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.reduce.Predefined;
import jmpi.internal.rma.Access;
import jmpi.internal.rma.Local;
import jmpi.internal.rma.Place;
import jmpi.internal.rma.Target;
import jmpi.internal.rma.Update;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Window} that changes elements atomically, against all other such calls of the same type from any
 * rank. One origin's calls take effect in order.
 */
abstract sealed class AtomicCalls extends MoveCalls permits Window {

    AtomicCalls(WindowParts parts) {
        super(parts);
    }

    /**
     * Combines each element in a rank's window with the buffer's, atomically element by element.
     *
     * @param op a predefined operation, or {@link Op#REPLACE}
     */
    public void accumulate(Buf origin, int rank, long displacement, Op op) {
        update(origin, null, rank, displacement, null, op, false);
    }

    /** As {@link #accumulate(Buf, int, long, Op)}, into as many items of {@code layout} as the buffer fills. */
    public void accumulate(Buf origin, int rank, long displacement, Type layout, Op op) {
        update(origin, null, rank, displacement, requireNonNull(layout), op, false);
    }

    /**
     * As {@link #accumulate(Buf, int, long, Op)}, and fetches the old elements. {@code result} has them after a flush
     * or the epoch's end. With {@link Op#NO_OP}, {@code origin} is ignored. For one element this is MPI's fetch-and-op.
     */
    public void getAccumulate(Buf origin, Buf result, int rank, long displacement, Op op) {
        update(origin, requireNonNull(result), rank, displacement, null, op, false);
    }

    /** As {@link #getAccumulate(Buf, Buf, int, long, Op)}, with as many items of {@code layout} as fill the result. */
    public void getAccumulate(Buf origin, Buf result, int rank, long displacement, Type layout, Op op) {
        update(origin, requireNonNull(result), rank, displacement, requireNonNull(layout), op, false);
    }

    /** As {@link #accumulate(Buf, int, long, Op)}. When the request is complete, the buffer may be changed. */
    public Request raccumulate(Buf origin, int rank, long displacement, Op op) {
        return requestOf(update(origin, null, rank, displacement, null, op, true));
    }

    /** As {@link #accumulate(Buf, int, long, Type, Op)}, with a request. */
    public Request raccumulate(Buf origin, int rank, long displacement, Type layout, Op op) {
        return requestOf(update(origin, null, rank, displacement, requireNonNull(layout), op, true));
    }

    /** As {@link #getAccumulate(Buf, Buf, int, long, Op)}. When the request is complete, the result is there. */
    public Request rgetAccumulate(Buf origin, Buf result, int rank, long displacement, Op op) {
        return requestOf(update(origin, requireNonNull(result), rank, displacement, null, op, true));
    }

    /** As {@link #getAccumulate(Buf, Buf, int, long, Type, Op)}, with a request. */
    public Request rgetAccumulate(Buf origin, Buf result, int rank, long displacement, Type layout, Op op) {
        return requestOf(update(origin, requireNonNull(result), rank, displacement, requireNonNull(layout), op, true));
    }

    /**
     * Replaces one integer or boolean in a rank's window by {@code origin} if it equals {@code expected}.
     * {@code result} has the old one after a flush or the epoch's end.
     */
    public void compareAndSwap(Buf origin, Buf expected, Buf result, int rank, long displacement) {
        long effects = session.enter();
        try {
            Target target = named(rank);
            session.checkReadable(origin, "origin");
            expected.checkReadable("expected");
            session.checkWritable(result, "result");
            if (origin.bytes != origin.element.bytes || !Predefined.BAND.supports(origin.element)) {
                throw new MpiException(
                        MpiException.Reason.TYPE, "origin is " + origin + " but must be one integer or boolean");
            }
            expected.checkHolds("expected", origin, 1);
            result.checkHolds("result", origin, 1);
            if (target != null) {

                swap(target, origin, expected, result, admit(target, displacement, origin, null));
            }
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** Combines an {@code int} in a rank's window with the operand, and returns the old value. It needs no flush. */
    public int fetchAndOpInt(int operand, int rank, long displacement, Op op) {
        return (int) scalar(Element.INT, requireNonNull(op), operand, 0, rank, displacement);
    }

    /** As {@link #fetchAndOpInt}, for a {@code long}. */
    public long fetchAndOpLong(long operand, int rank, long displacement, Op op) {
        return scalar(Element.LONG, requireNonNull(op), operand, 0, rank, displacement);
    }

    /**
     * Replaces an {@code int} in a rank's window if it is as expected, and returns the old value. It needs no flush.
     */
    public int compareAndSwapInt(int value, int expected, int rank, long displacement) {
        return (int) scalar(Element.INT, null, value, expected, rank, displacement);
    }

    /** As {@link #compareAndSwapInt}, for a {@code long}. */
    public long compareAndSwapLong(long value, long expected, int rank, long displacement) {
        return scalar(Element.LONG, null, value, expected, rank, displacement);
    }

    private static Local localOf(Buf buffer) {
        return new Local(buffer.memory, buffer.offset);
    }

    private @Nullable Access update(
            Buf origin,
            @Nullable Buf result,
            int rank,
            long displacement,
            @Nullable Type layout,
            Op op,
            boolean isRequested) {
        long effects = session.enter();
        try {
            if (isRequested) {
                poll();
            }
            Target target = named(rank);
            Buf data = result == null ? origin : result;
            Predefined operation = op.oneSidedOn(data.type);
            checkBuffers(origin, result, layout, operation);
            if (target == null) {
                return null;
            }
            Local operand = operation == Predefined.NO_OP ? Local.NONE : localOf(origin);
            Place place = admit(target, displacement, data, layout);
            return target.update(
                    new Update(operation, data.element),
                    operand,
                    result == null ? null : localOf(result),
                    place,
                    isRequested);
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    private void swap(Target target, Buf origin, Buf expected, Buf result, Place place) {
        // An access that has to wait for room gives the lock up, and so cannot share its operands' memory.
        Memory both = target.address == Memory.NO_ADDRESS
                ? Buf.temporary(Element.LONG, 2 * Long.BYTES).memory
                : session.atomics().pair;
        Memory.copy(origin.memory, origin.offset, both, 0, origin.bytes);
        Memory.copy(expected.memory, expected.offset, both, origin.bytes, origin.bytes);
        target.update(new Update(null, origin.element), new Local(both, 0), localOf(result), place, false);
    }

    private void checkBuffers(Buf origin, @Nullable Buf result, @Nullable Type layout, Predefined operation) {
        Buf data = result == null ? origin : result;
        if (result != null) {
            session.checkWritable(result, "result");
        }
        if (result == null || operation != Predefined.NO_OP) {
            session.checkReadable(origin, "origin");
            data.checkHolds("result", origin, 1);
            checkSameElement(origin.type, data);
        }
        if (layout != null) {
            checkSameElement(layout, data);
        }
    }

    private static void checkSameElement(Type type, Buf data) {
        if (type.element != data.element || type.map.isMixed) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "an atomic access must have one element type, but it has " + type + " and " + data.type);
        }
    }

    /** @param op null for compare-and-swap */
    private long scalar(Element element, @Nullable Op op, long value, long expected, int rank, long displacement) {
        long effects = session.enter();
        try {
            poll();
            gate.checkUsable();
            Target target = targets[MpiException.checkRank("rank", rank, targets.length)];
            Predefined operation = op == null ? null : op.oneSidedOn(Type.of(element));
            long start = admit(target, displacement, element, element.bytes);
            long address = target.address + start;
            boolean isLong = element == Element.LONG;
            if (target.address != Memory.NO_ADDRESS && (address & (element.bytes - 1)) == 0) {
                if (operation == null) {
                    return isLong
                            ? RawMemory.compareAndExchangeLong(address, expected, value)
                            : RawMemory.compareAndExchangeInt(address, (int) expected, (int) value);
                } else if (operation == Predefined.SUM) {
                    return isLong
                            ? RawMemory.getAndAddLong(address, value)
                            : RawMemory.getAndAddInt(address, (int) value);
                }
            }
            return scalarByBuffers(target, new Update(operation, element), value, expected, start);
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    private long scalarByBuffers(Target target, Update update, long value, long expected, long start) {
        long[] longs = {value, expected, 0};
        int[] ints = {(int) value, (int) expected, 0};
        Buf words = update.element() == Element.LONG ? Buf.of(longs) : Buf.of(ints);
        Access access = target.update(
                update,
                localOf(words),
                localOf(words.slice(2, 1)),
                new Place(start, null, 0, words.element.bytes),
                true);
        if (access != null) {
            session.engine.await(access);
            access.throwIfFailed();
        }
        return update.element() == Element.LONG ? longs[2] : ints[2];
    }
}
