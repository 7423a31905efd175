package jmpi.internal.services.rma;

import static java.util.Objects.requireNonNull;

import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/** An origin's accumulates, fetch-and-ops and compare-and-swaps. */
public final class WindowAtomics {
    private final WindowAccess window;
    private final CallGuard guard;
    private final RankRuntime runtime;

    public WindowAtomics(WindowAccess window) {
        this.window = window;
        this.guard = window.guard;
        this.runtime = window.runtime;
    }

    public void compareAndSwap(
            BufferDescriptor origin, BufferDescriptor expected, BufferDescriptor result, int rank, long displacement) {
        long effects = runtime.gate.enter("Window.compareAndSwap");
        try {
            WindowTarget target = window.named(rank);
            runtime.buffers.readable(origin, "origin");
            expected.checkReadable("expected");
            runtime.buffers.writable(result, "result");
            if (origin.bytes != origin.element.bytes || !Predefined.BAND.supports(origin.element)) {
                throw new MpiException(
                        MpiException.Reason.TYPE, "origin is " + origin + " but must be one integer or boolean");
            }
            expected.checkHolds("expected", origin, 1);
            result.checkHolds("result", origin, 1);
            if (target != null) {
                swap(target, origin, expected, result, window.validate(target, displacement, origin, null));
            }
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    /** Returns null if the access is already complete. */
    public @Nullable RmaOperation update(
            BufferDescriptor origin,
            @Nullable BufferDescriptor result,
            int rank,
            long displacement,
            @Nullable Datatype layout,
            ReduceOp op,
            boolean isRequested) {
        long effects = runtime.gate.enter(result == null ? "Window.accumulate" : "Window.getAccumulate");
        try {
            if (isRequested) {
                window.poll();
            }
            WindowTarget target = window.named(rank);
            BufferDescriptor data = result == null ? origin : result;
            Predefined operation = op.oneSidedOn(data.type);
            checkBuffers(origin, result, layout, operation);
            if (target == null) {
                return null;
            }
            OriginBuffer operand = operation == Predefined.NO_OP ? OriginBuffer.NONE : localOf(origin);
            TargetLayout place = window.validate(target, displacement, data, layout);
            window.noteAccess(target, data.bytes);
            return target.update(
                    new AtomicUpdate(operation, data.element),
                    operand,
                    result == null ? null : localOf(result),
                    place,
                    isRequested);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    /** Updates one element and returns the old one. With no operation it is a compare-and-swap. */
    public long scalar(Element element, @Nullable ReduceOp op, long value, long expected, int rank, long displacement) {
        long effects = runtime.gate.enter(op == null ? "Window.compareAndSwap" : "Window.fetchAndOp");
        try {
            window.poll();
            guard.checkUsable();
            WindowTarget target = window.targets[ArgumentChecks.checkRank("rank", rank, window.targets.length)];
            Predefined operation = op == null ? null : op.oneSidedOn(Datatype.of(element));
            long start = window.validate(target, displacement, element, element.bytes);
            long address = target.address + start;
            if (target.address != Memory.NO_ADDRESS
                    && (address & (element.bytes - 1)) == 0
                    && (operation == null || operation == Predefined.SUM)) {
                AtomicsLock lock = requireNonNull(target.atomicsLock);
                runtime.engine.effects++;
                lock.lockShared();
                try {
                    return operation == null
                            ? compareAndExchange(element, address, expected, value)
                            : getAndAdd(element, address, value);
                } finally {
                    lock.unlockShared();
                }
            }
            return scalarByBuffers(target, new AtomicUpdate(operation, element), value, expected, start);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    private static long compareAndExchange(Element element, long address, long expected, long value) {
        return element == Element.LONG
                ? RawMemory.compareAndExchangeLong(address, expected, value)
                : RawMemory.compareAndExchangeInt(address, (int) expected, (int) value);
    }

    private static long getAndAdd(Element element, long address, long value) {
        return element == Element.LONG
                ? RawMemory.getAndAddLong(address, value)
                : RawMemory.getAndAddInt(address, (int) value);
    }

    private static OriginBuffer localOf(BufferDescriptor buffer) {
        return new OriginBuffer(buffer.memory, buffer.offset);
    }

    private void swap(
            WindowTarget target,
            BufferDescriptor origin,
            BufferDescriptor expected,
            BufferDescriptor result,
            TargetLayout place) {
        // A request may release the engine lock while it waits for room, so it cannot use the rank's shared buffer.
        Memory both = target.address == Memory.NO_ADDRESS
                ? BufferDescriptor.temporary(Element.LONG, 2 * Long.BYTES).memory
                : target.window.atomics().pair;
        Memory.copy(origin.memory, origin.offset, both, 0, origin.bytes);
        Memory.copy(expected.memory, expected.offset, both, origin.bytes, origin.bytes);
        target.update(new AtomicUpdate(null, origin.element), new OriginBuffer(both, 0), localOf(result), place, false);
    }

    private void checkBuffers(
            BufferDescriptor origin,
            @Nullable BufferDescriptor result,
            @Nullable Datatype layout,
            Predefined operation) {
        BufferDescriptor data = result == null ? origin : result;
        if (result != null) {
            runtime.buffers.writable(result, "result");
        }
        if (result == null || operation != Predefined.NO_OP) {
            runtime.buffers.readable(origin, "origin");
            data.checkHolds("result", origin, 1);
            checkSameElement(origin.type, data);
        }
        if (layout != null) {
            checkSameElement(layout, data);
        }
    }

    private static void checkSameElement(Datatype type, BufferDescriptor data) {
        if (type.element != data.element || type.map.isMixed) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "an atomic access must have one element type, but it has " + type + " and " + data.type);
        }
    }

    private long scalarByBuffers(WindowTarget target, AtomicUpdate update, long value, long expected, long start) {
        long[] longs = {value, expected, 0};
        int[] ints = {(int) value, (int) expected, 0};
        BufferDescriptor words =
                update.element() == Element.LONG ? BufferDescriptor.of(longs) : BufferDescriptor.of(ints);
        RmaOperation access = target.update(
                update,
                localOf(words),
                localOf(words.slice(2, 1)),
                new TargetLayout(start, null, 0, words.element.bytes),
                true);
        if (access != null) {
            runtime.progress.await(access);
            access.throwIfFailed();
        }
        return update.element() == Element.LONG ? longs[2] : ints[2];
    }
}
