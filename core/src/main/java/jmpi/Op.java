package jmpi;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.reduce.ElementOperation;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.base.reduce.UserOperation;
import org.jspecify.annotations.Nullable;

/**
 * A way to combine elements in a reduction. It must be associative but need not commute: operands are always combined
 * in rank order.
 *
 * <p>Arithmetic is Java's: integers wrap, and {@link #MIN} and {@link #MAX} follow {@link Math#min(double, double)}. A
 * user's function must not call jmpi. It runs on the calling thread, or on whichever thread advances a nonblocking
 * call.
 *
 * <p>All but {@link #of} work on single elements, also those of a derived type whose elements are all alike.
 */
public final class Op {
    /** {@code MPI_SUM}: the sum of numbers. */
    public static final Op SUM = new Op(Predefined.SUM);

    /**
     * The sum of floating-point or complex numbers, divided by how many ranks contributed to it. It is for collectives
     * only.
     */
    public static final Op AVG = new Op(Predefined.AVG);

    /** {@code MPI_PROD}: the product of numbers. */
    public static final Op PROD = new Op(Predefined.PROD);

    /** {@code MPI_MIN}: the least of numbers. */
    public static final Op MIN = new Op(Predefined.MIN);

    /** {@code MPI_MAX}: the greatest of numbers. */
    public static final Op MAX = new Op(Predefined.MAX);

    /** {@code MPI_BAND}: bitwise and, of integers or booleans. */
    public static final Op BAND = new Op(Predefined.BAND);

    /** {@code MPI_BOR}: bitwise or. */
    public static final Op BOR = new Op(Predefined.BOR);

    /** {@code MPI_BXOR}: bitwise exclusive or. */
    public static final Op BXOR = new Op(Predefined.BXOR);

    /** {@code MPI_LAND}: logical and, of booleans or of integers, where all but 0 are true. */
    public static final Op LAND = new Op(Predefined.LAND);

    /** {@code MPI_LOR}: logical or. */
    public static final Op LOR = new Op(Predefined.LOR);

    /** {@code MPI_LXOR}: logical exclusive or. */
    public static final Op LXOR = new Op(Predefined.LXOR);

    /**
     * {@code MPI_MINLOC}: of pairs such as {@link Type#DOUBLE_INT}, the one with the least value, and among those the
     * least index.
     */
    public static final Op MINLOC = new Op(Predefined.MINLOC);

    /** {@code MPI_MAXLOC}: of pairs, the one with the greatest value, and among those the least index. */
    public static final Op MAXLOC = new Op(Predefined.MAXLOC);

    /** {@code MPI_REPLACE}: for {@link Window#accumulate} and its kin only: the operand replaces the target. */
    public static final Op REPLACE = new Op(Predefined.REPLACE);

    /**
     * {@code MPI_NO_OP}: for {@link Window#getAccumulate} and its kin only: the target stays, and is read atomically.
     */
    public static final Op NO_OP = new Op(Predefined.NO_OP);

    /** {@code MPI_User_function}: combines runs of items of any type. */
    @FunctionalInterface
    public interface Combiner {
        /**
         * Replaces each item of {@code left} by itself combined with the same item of {@code right}. A long buffer
         * comes in several runs, cut between any two items, which lie {@link Type#extent} bytes apart. The segments are
         * valid only during the call.
         *
         * @param left the operands from lower ranks
         * @param right the operands from higher ranks, read-only
         */
        void combine(MemorySegment left, MemorySegment right, Type type);
    }

    final ReduceOp impl;

    private Op(Predefined operation) {
        this(ReduceOp.of(operation));
    }

    private Op(ElementOperation operation, String name) {
        this(new ReduceOp(operation, name, null));
    }

    private Op(ReduceOp impl) {
        this.impl = impl;
    }

    static @Nullable ReduceOp implOf(@Nullable Op op) {
        return op == null ? null : op.impl;
    }

    /**
     * {@code MPI_Op_create}: returns an operation on {@link Type#INT}. The function's first operand is from the lower
     * ranks.
     */
    public static Op ofInts(IntBinaryOperator function) {
        requireNonNull(function, "function");
        return new Op(
                new UserOperation.OnIntegers(Element.INT, (a, b) -> function.applyAsInt((int) a, (int) b)), "ofInts");
    }

    /** {@code MPI_Op_create}: returns an operation on {@link Type#LONG}. */
    public static Op ofLongs(LongBinaryOperator function) {
        return new Op(new UserOperation.OnIntegers(Element.LONG, requireNonNull(function, "function")), "ofLongs");
    }

    /** {@code MPI_Op_create}: returns an operation on {@link Type#DOUBLE}. */
    public static Op ofDoubles(DoubleBinaryOperator function) {
        return new Op(new UserOperation.OnDoubles(requireNonNull(function, "function")), "ofDoubles");
    }

    /** {@code MPI_Op_create}: returns an operation on any type. */
    public static Op of(Combiner combiner) {
        requireNonNull(combiner, "combiner");
        return new Op(new ReduceOp(
                new UserOperation.OnSegments((left, right, element) -> combiner.combine(left, right, Type.of(element))),
                "of",
                (left, right, type) -> combiner.combine(left, right, Type.handleOf(type))));
    }

    @Override
    public String toString() {
        return impl.toString();
    }
}
