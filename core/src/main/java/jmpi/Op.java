package jmpi;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import jmpi.internal.memory.Element;
import jmpi.internal.reduce.Operation;
import jmpi.internal.reduce.Predefined;
import jmpi.internal.reduce.UserOperation;

/**
 * A way to combine elements in a reduction. It must be associative but need not commute: operands are always combined
 * in rank order.
 *
 * <p>Arithmetic is Java's: integers wrap, and {@link #MIN} and {@link #MAX} follow {@link Math#min(double, double)}. A
 * user's function runs on the calling thread and must not call jmpi.
 */
public final class Op {
    /** The sum of numbers. */
    public static final Op SUM = new Op(Predefined.SUM);
    /** The product of numbers. */
    public static final Op PROD = new Op(Predefined.PROD);
    /** The least of numbers. */
    public static final Op MIN = new Op(Predefined.MIN);
    /** The greatest of numbers. */
    public static final Op MAX = new Op(Predefined.MAX);
    /** Bitwise and, of integers or booleans. */
    public static final Op BAND = new Op(Predefined.BAND);
    /** Bitwise or. */
    public static final Op BOR = new Op(Predefined.BOR);
    /** Bitwise exclusive or. */
    public static final Op BXOR = new Op(Predefined.BXOR);
    /** Logical and, of booleans or of integers, where all but 0 are true. */
    public static final Op LAND = new Op(Predefined.LAND);
    /** Logical or. */
    public static final Op LOR = new Op(Predefined.LOR);
    /** Logical exclusive or. */
    public static final Op LXOR = new Op(Predefined.LXOR);
    /** Of pairs such as {@link Type#DOUBLE_INT}, the one with the least value, and among those the least index. */
    public static final Op MINLOC = new Op(Predefined.MINLOC);
    /** Of pairs, the one with the greatest value, and among those the least index. */
    public static final Op MAXLOC = new Op(Predefined.MAXLOC);

    /** Combines runs of elements of any type. */
    @FunctionalInterface
    public interface Combiner {
        /**
         * Replaces each element of {@code left} by itself combined with the same element of {@code right}. A long
         * buffer comes in several runs, cut between any two elements. The segments are valid only during the call.
         *
         * @param left the operands from lower ranks
         * @param right the operands from higher ranks, read-only
         */
        void combine(MemorySegment left, MemorySegment right, Type type);
    }

    private final Operation operation;
    private final String name;

    private Op(Predefined operation) {
        this(operation, operation.name());
    }

    private Op(Operation operation, String name) {
        this.operation = operation;
        this.name = name;
    }

    /** Returns an operation on {@link Type#INT}. The function's first operand is from the lower ranks. */
    public static Op ofInts(IntBinaryOperator function) {
        requireNonNull(function, "function");
        return new Op(
                new UserOperation.OnIntegers(Element.INT, (a, b) -> function.applyAsInt((int) a, (int) b)), "ofInts");
    }

    /** Returns an operation on {@link Type#LONG}. */
    public static Op ofLongs(LongBinaryOperator function) {
        return new Op(new UserOperation.OnIntegers(Element.LONG, requireNonNull(function, "function")), "ofLongs");
    }

    /** Returns an operation on {@link Type#DOUBLE}. */
    public static Op ofDoubles(DoubleBinaryOperator function) {
        return new Op(new UserOperation.OnDoubles(requireNonNull(function, "function")), "ofDoubles");
    }

    /** Returns an operation on any type. */
    public static Op of(Combiner combiner) {
        requireNonNull(combiner, "combiner");
        return new Op(
                new UserOperation.OnSegments((left, right, element) -> combiner.combine(left, right, Type.of(element))),
                "of");
    }

    /** Returns the operation, having checked that it applies to both buffers. */
    Operation on(Buf input, Buf output) {
        if (input.element != output.element) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "a reduction's buffers must have one type, but they are " + input.element + " and "
                            + output.element);
        }
        if (!operation.supports(input.element)) {
            throw new MpiException(
                    MpiException.Reason.OPERATION,
                    "op " + this + " does not apply to " + input.element + "; it takes "
                            + Stream.of(Element.values())
                                    .filter(operation::supports)
                                    .toList());
        }
        return operation;
    }

    @Override
    public String toString() {
        return "Op." + name;
    }
}
