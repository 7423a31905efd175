package jmpi.internal.base.reduce;

import java.lang.foreign.Arena;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.errors.ErrorRule;
import jmpi.internal.base.memory.ConcatenatedMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.UsualCaller;
import org.jspecify.annotations.Nullable;

/**
 * Reduces any kinds of memory, a block at a time. An operand that has no address is first copied to one that has.
 *
 * <p>All inputs of an element are read before its result is written, so the output may be one of the inputs.
 */
public final class Reducer {
    public static final int BLOCK_BYTES = Kernel.BLOCK_BYTES;

    private static final int ELEMENTS = Element.values().length;

    private final long stagedLeft;
    private final long stagedRight;
    private final Arena arena;
    private final @Nullable Kernel[] kernels = new Kernel[Predefined.values().length * ELEMENTS];
    private @Nullable HalfAccumulator halves;
    private @Nullable Divider divider;

    /** Whether a user's function is running, and so must not be let back into the runtime. */
    public boolean isInUserCode;

    private final ErrorRule errors;
    private final UsualCaller usualCaller;

    public Reducer(Arena arena, ErrorRule errors, UsualCaller usualCaller) {
        this.usualCaller = usualCaller;
        this.errors = errors;
        this.arena = arena;
        this.stagedLeft = RawMemory.allocate(arena, BLOCK_BYTES);
        this.stagedRight = RawMemory.allocate(arena, BLOCK_BYTES);
    }

    /** Stores {@code left} combined with {@code right} in {@code out}. */
    public void reduce(
            Operation any,
            Element element,
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long bytes) {
        if (any instanceof ItemOperation onItems) {
            isInUserCode = true;
            usualCaller.thread = null;
            try {
                onItems.reduce(left, leftOffset, right, rightOffset, out, outOffset, bytes);
            } catch (Throwable e) {
                errors.onThrownByUser(e);
                throw e;
            } finally {
                isInUserCode = false;
            }
            return;
        }
        boolean replacesLeft = left.equals(out) && leftOffset == outOffset;
        Kernel inPlace =
                (replacesLeft || (right.equals(out) && rightOffset == outOffset)) && any instanceof Predefined known
                        ? kernelFor(known, element)
                        : null;
        for (long done = 0; done < bytes; done += BLOCK_BYTES) {
            int block = (int) Math.min(BLOCK_BYTES, bytes - done);
            if (inPlace != null
                    && inPlace.tryAccumulate(
                            replacesLeft ? right : left,
                            (replacesLeft ? rightOffset : leftOffset) + done,
                            out,
                            outOffset + done,
                            block)) {
                continue;
            }
            long a = addressOf(left, leftOffset + done, block, stagedLeft);
            long b = addressOf(right, rightOffset + done, block, stagedRight);
            combine((ElementOperation) any, element, a, b, out, outOffset + done, block);
        }
    }

    /**
     * Stores the reduction of the operands at {@code addresses}, each read from {@code skip} bytes in, in {@code out}.
     */
    public void reduceAll(
            ElementOperation operation,
            Element element,
            long[] addresses,
            long skip,
            Memory out,
            long outOffset,
            long bytes) {
        int last = addresses.length - 1;
        if (last == 0) {
            Memory.copy(ContiguousMemory.ADDRESSES, addresses[0] + skip, out, outOffset, bytes);
            return;
        }
        if (out instanceof ConcatenatedMemory parts
                && parts.isCutOnlyBetween(element)
                && outOffset % element.bytes == 0) {
            // The loops then store straight into each part's array.
            long done = 0;
            for (int part = parts.partAt(outOffset); done < bytes; part++) {
                long piece = Math.min(bytes - done, parts.endOf(part) - outOffset - done);
                reduceAll(
                        operation,
                        element,
                        addresses,
                        skip + done,
                        parts.part(part),
                        parts.offsetIn(part, outOffset + done),
                        piece);
                done += piece;
            }
            return;
        }
        if (roundsOnce(operation, element)) {
            reduceHalves(
                    (Predefined) operation,
                    element,
                    ContiguousMemory.ADDRESSES,
                    addresses,
                    last + 1,
                    skip,
                    out,
                    outOffset,
                    bytes);
            return;
        }
        for (long done = 0; done < bytes; done += BLOCK_BYTES) {
            int block = (int) Math.min(BLOCK_BYTES, bytes - done);
            long partial = addresses[0] + skip + done;
            for (int i = 1; i < last; i++) {
                combine(
                        operation,
                        element,
                        partial,
                        addresses[i] + skip + done,
                        ContiguousMemory.ADDRESSES,
                        stagedLeft,
                        block);
                partial = stagedLeft;
            }
            combine(operation, element, partial, addresses[last] + skip + done, out, outOffset + done, block);
        }
    }

    /** Tells whether a reduction must have all its operands at once, since a partial result would lose precision. */
    public static boolean roundsOnce(Operation operation, Element element) {
        return element.isHalf() && operation instanceof Predefined;
    }

    /** Stores the reduction of the first so many operands at {@code offsets}, each read from {@code skip} bytes in. */
    public void reduceHalves(
            Predefined operation,
            Element element,
            Memory in,
            long[] offsets,
            int operands,
            long skip,
            Memory out,
            long outOffset,
            long bytes) {
        if (halves == null) {
            halves = new HalfAccumulator();
        }
        for (long done = 0; done < bytes; done += HalfAccumulator.BLOCK_BYTES) {
            halves.begin(operation, element, (int) Math.min(HalfAccumulator.BLOCK_BYTES, bytes - done));
            for (int i = 0; i < operands; i++) {
                halves.add(in, offsets[i] + skip + done);
            }
            halves.store(out, outOffset + done);
        }
    }

    /** Divides floats or doubles, which may be the parts of complex numbers. */
    public void divide(Element element, Memory memory, long offset, long bytes, int divisor) {
        if (divider == null) {
            divider = new Divider();
        }
        divider.divide(element, memory, offset, bytes, divisor);
    }

    private static long addressOf(Memory memory, long offset, int bytes, long stage) {
        long address = memory.address(offset);
        if (address != Memory.NO_ADDRESS) {
            return address;
        }
        Memory.copy(memory, offset, ContiguousMemory.ADDRESSES, stage, bytes);
        return stage;
    }

    private void combine(
            ElementOperation operation, Element element, long left, long right, Memory out, long offset, int bytes) {
        if (operation instanceof Predefined known && kernelFor(known, element) instanceof Kernel kernel) {
            kernel.combine(left, right, out, offset, bytes);
        } else if (roundsOnce(operation, element) && operation instanceof Predefined known && !known.isOneSidedOnly()) {
            reduceHalves(
                    known, element, ContiguousMemory.ADDRESSES, new long[] {left, right}, 2, 0, out, offset, bytes);
        } else {
            combineCopies(operation, element, left, right, out, offset, bytes);
        }
    }

    /** A user's function gets copies, which it may spoil. */
    private void combineCopies(
            ElementOperation operation, Element element, long left, long right, Memory out, long offset, int bytes) {
        RawMemory.copy(left, stagedLeft, bytes);
        RawMemory.copy(right, stagedRight, bytes);
        isInUserCode = true;
        usualCaller.thread = null;
        try {
            operation.combine(element, stagedLeft, stagedRight, (int) element.countIn(bytes));
        } catch (Throwable e) {
            errors.onThrownByUser(e);
            throw e;
        } finally {
            isInUserCode = false;
        }
        Memory.copy(ContiguousMemory.ADDRESSES, stagedLeft, out, offset, bytes);
    }

    private @Nullable Kernel kernelFor(Predefined operation, Element element) {
        int index = operation.ordinal() * ELEMENTS + element.ordinal();
        if (kernels[index] == null) {
            Predefined loop = operation == Predefined.AVG ? Predefined.SUM : operation;
            Element primitive = loop.equivalentPrimitive(element);
            kernels[index] = Kernel.exists(loop, primitive) ? Kernel.create(loop, primitive, arena) : null;
        }
        return kernels[index];
    }
}
