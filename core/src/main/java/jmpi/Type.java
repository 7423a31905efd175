package jmpi;

import java.lang.foreign.MemoryLayout;
import java.util.List;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.datatype.Numbers;
import jmpi.internal.base.memory.Element;

/**
 * The type of a buffer's items: a predefined element, or a <em>derived</em> type that lays elements out in memory.
 *
 * <pre>{@code
 * Type column = Type.DOUBLE.vector(rows, 1, columns).commit();
 * comm.send(Buf.of(grid).as(column, 3, 1), east, TAG);      // column 3
 * }</pre>
 *
 * <p>Only elements travel, so the layouts on the two sides of a message may differ. A message is received into its own
 * element type, or as {@link #BYTE}s; bytes may be received as any type. A type whose elements differ counts as bytes.
 *
 * <p>Types need no {@link Mpi}, and any thread may make and use them.
 */
public final class Type implements AutoCloseable {
    /** The call that made a type. Later releases may add more. */
    public enum Combiner {
        /** None: the type is predefined. */
        NAMED,
        /** {@link Type#contiguous}. */
        CONTIGUOUS,
        /** {@link Type#vector}. */
        VECTOR,
        /** {@link Type#hvector}. */
        HVECTOR,
        /** {@link Type#indexed(long[], long[])}. */
        INDEXED,
        /** {@link Type#hindexed}. */
        HINDEXED,
        /** {@link Type#struct}. */
        STRUCT,
        /** {@link Type#subarray}. */
        SUBARRAY,
        /** {@link Type#darray}. */
        DARRAY,
        /** {@link Type#resized}. */
        RESIZED,
        /** {@link Type#of(MemoryLayout)}, whose argument {@link Type#layout} returns. */
        LAYOUT
    }

    /**
     * How a type was made.
     *
     * @param combiner the call
     * @param arguments its numbers, a list for each parameter
     * @param types those that it was made from
     */
    public record Contents(Combiner combiner, List<List<Long>> arguments, List<Type> types) {}

    private static final Type[] BY_ELEMENT = new Type[Element.values().length];
    /** Java's {@code byte}. */
    public static final Type BYTE = new Type(Element.BYTE);

    /** Java's {@code boolean}, one byte wide. */
    public static final Type BOOLEAN = new Type(Element.BOOLEAN);

    /** Java's {@code char}, which reductions treat as unsigned. */
    public static final Type CHAR = new Type(Element.CHAR);

    /** Java's {@code short}. */
    public static final Type SHORT = new Type(Element.SHORT);

    /** Java's {@code int}. */
    public static final Type INT = new Type(Element.INT);

    /** Java's {@code long}. */
    public static final Type LONG = new Type(Element.LONG);

    /** Java's {@code float}. */
    public static final Type FLOAT = new Type(Element.FLOAT);

    /** Java's {@code double}. */
    public static final Type DOUBLE = new Type(Element.DOUBLE);

    /** A {@code byte} that reductions treat as unsigned. */
    public static final Type UNSIGNED_BYTE = new Type(Element.UNSIGNED_BYTE);

    /** A {@code short} that reductions treat as unsigned. */
    public static final Type UNSIGNED_SHORT = new Type(Element.UNSIGNED_SHORT);

    /** An {@code int} that reductions treat as unsigned. */
    public static final Type UNSIGNED_INT = new Type(Element.UNSIGNED_INT);

    /** A {@code long} that reductions treat as unsigned. */
    public static final Type UNSIGNED_LONG = new Type(Element.UNSIGNED_LONG);

    /**
     * IEEE 754's binary16, kept in a {@code short} as by {@link Float#floatToFloat16}. A predefined reduction
     * accumulates in {@code float}, and rounds once.
     */
    public static final Type FLOAT16 = new Type(Element.FLOAT16);

    /** The upper 16 bits of a {@code float}, kept in a {@code short}. It is reduced as {@link #FLOAT16} is. */
    public static final Type BFLOAT16 = new Type(Element.BFLOAT16);

    /** Two {@code float}s: the real part, then the imaginary. */
    public static final Type FLOAT_COMPLEX = new Type(Element.FLOAT_COMPLEX);

    /** Two {@code double}s: the real part, then the imaginary. */
    public static final Type DOUBLE_COMPLEX = new Type(Element.DOUBLE_COMPLEX);

    /** For {@link Op#MINLOC} and {@link Op#MAXLOC}: a {@code short} value, and an {@code int} index at byte 4 of 8. */
    public static final Type SHORT_INT = new Type(Element.SHORT_INT);

    /** An {@code int} value, and an {@code int} index at byte 4 of 8. */
    public static final Type INT_INT = new Type(Element.INT_INT);

    /** A {@code long} value, and an {@code int} index at byte 8 of 16. */
    public static final Type LONG_INT = new Type(Element.LONG_INT);

    /** A {@code float} value, and an {@code int} index at byte 4 of 8. */
    public static final Type FLOAT_INT = new Type(Element.FLOAT_INT);

    /** A {@code double} value, and an {@code int} index at byte 8 of 16. */
    public static final Type DOUBLE_INT = new Type(Element.DOUBLE_INT);

    /** A value and an index that are both {@code short}s, so that a plain array can hold them. */
    public static final Type SHORT_PAIR = new Type(Element.SHORT_PAIR);

    /** A value and an index that are both {@code long}s. */
    public static final Type LONG_PAIR = new Type(Element.LONG_PAIR);

    /** A value and an index that are both {@code float}s. */
    public static final Type FLOAT_PAIR = new Type(Element.FLOAT_PAIR);

    /** A value and an index that are both {@code double}s. */
    public static final Type DOUBLE_PAIR = new Type(Element.DOUBLE_PAIR);

    final Datatype datatype;
    private final Combiner combiner;
    private final List<List<Long>> arguments;
    private final List<Type> types;

    private Type(Element element) {
        this.datatype = Datatype.of(element);
        this.combiner = Combiner.NAMED;
        this.arguments = List.of();
        this.types = List.of();
        BY_ELEMENT[element.ordinal()] = this;
    }

    private Type(Datatype derived, Combiner combiner, List<Type> types, Numbers... arguments) {
        this.datatype = derived;
        this.combiner = combiner;
        this.types = types;
        this.arguments = List.of(arguments);
        derived.handle = this;
    }

    static Type of(Element element) {
        return BY_ELEMENT[element.ordinal()];
    }

    static Type handleOf(Datatype datatype) {
        return datatype.handle instanceof Type derived ? derived : of(datatype.element);
    }

    /**
     * Returns the type of a layout's values, whose extent is the layout's size. Padding does not travel, and a union
     * travels as bytes. Values must be in native byte order, and none an address.
     */
    public static Type of(MemoryLayout layout) {
        return new Type(Datatype.of(layout), Combiner.LAYOUT, List.of());
    }

    /**
     * {@code MPI_Type_create_struct}: returns a type of blocks that differ in type. Unless a member was
     * {@linkplain #resized resized}, the extent is padded to the widest element's alignment, as in C.
     */
    public static Type struct(long[] blockLengths, long[] byteOffsets, Type... types) {
        Numbers lengths = Numbers.of(blockLengths);
        Numbers offsets = Numbers.of(byteOffsets);
        List<Type> members = List.of(types);
        return new Type(
                Datatype.struct(lengths, offsets, members.size(), i -> members.get(i).datatype),
                Combiner.STRUCT,
                members,
                lengths,
                offsets);
    }

    /** {@code MPI_Type_contiguous}: returns a type of {@code count} consecutive items of this one. */
    public Type contiguous(long count) {
        return derivedFromNumbers(datatype.contiguous(count), Combiner.CONTIGUOUS, count);
    }

    /**
     * {@code MPI_Type_vector}: returns a type of {@code count} blocks of items of this one, whose starts are
     * {@code stride} items apart.
     */
    public Type vector(long count, long blockLength, long stride) {
        return derivedFromNumbers(
                datatype.vector(count, blockLength, stride), Combiner.VECTOR, count, blockLength, stride);
    }

    /** {@code MPI_Type_create_hvector}: as {@link #vector}, with the stride in bytes. */
    public Type hvector(long count, long blockLength, long strideBytes) {
        return derivedFromNumbers(
                datatype.hvector(count, blockLength, strideBytes), Combiner.HVECTOR, count, blockLength, strideBytes);
    }

    /** {@code MPI_Type_indexed}: returns a type of blocks of items of this one, at the given offsets in items. */
    public Type indexed(long[] blockLengths, long[] offsets) {
        return indexed(Numbers.of(blockLengths), Numbers.of(offsets));
    }

    /** {@code MPI_Type_indexed}: returns a type of blocks of items of this one, at the given offsets in items. */
    public Type indexed(int[] blockLengths, int[] offsets) {
        return indexed(Numbers.of(blockLengths), Numbers.of(offsets));
    }

    /** {@code MPI_Type_create_hindexed}: as {@link #indexed(long[], long[])}, with the offsets in bytes. */
    public Type hindexed(long[] blockLengths, long[] byteOffsets) {
        Numbers lengths = Numbers.of(blockLengths);
        Numbers offsets = Numbers.of(byteOffsets);
        return new Type(datatype.hindexed(lengths, offsets), Combiner.HINDEXED, List.of(this), lengths, offsets);
    }

    /**
     * {@code MPI_Type_create_subarray}: returns the type of a box inside an array of items of this one, whose last
     * index varies fastest. For Fortran's order, reverse all three arguments. Its extent is the whole array's.
     */
    public Type subarray(long[] sizes, long[] subsizes, long[] starts) {
        return new Type(
                datatype.subarray(sizes, subsizes, starts),
                Combiner.SUBARRAY,
                List.of(this),
                Numbers.of(sizes),
                Numbers.of(subsizes),
                Numbers.of(starts));
    }

    /**
     * {@code MPI_Type_create_darray}: returns the type of one rank's share of an array of items of this one, as in
     * {@link #subarray}. In each dimension the grid's ranks take blocks of items in turn.
     *
     * @param blockLengths 1 is MPI's cyclic distribution, and 0 its block distribution: one block for each rank, of the
     *     size divided by their number and rounded up
     * @param grid the number of ranks in each dimension, as {@link CartComm#dims} gives it
     * @param coords the rank's place in the grid
     */
    public Type darray(long[] sizes, long[] blockLengths, int[] grid, int[] coords) {
        return new Type(
                datatype.darray(sizes, blockLengths, grid, coords),
                Combiner.DARRAY,
                List.of(this),
                Numbers.of(sizes),
                Numbers.of(blockLengths),
                Numbers.of(grid),
                Numbers.of(coords));
    }

    /**
     * {@code MPI_Type_create_resized}: returns a type of the same elements whose consecutive items are {@code extent}
     * bytes apart.
     */
    public Type resized(long lowerBound, long extent) {
        return derivedFromNumbers(datatype.resized(lowerBound, extent), Combiner.RESIZED, lowerBound, extent);
    }

    /**
     * {@code MPI_Type_commit}: lets buffers have this type, and returns it. A type that only serves to make others
     * needs no commit.
     */
    public Type commit() {
        datatype.commit();
        return this;
    }

    /**
     * {@code MPI_Type_free}: frees a derived type: later calls refuse it and its buffers. Running requests and types
     * made from it go on. A type holds only Java memory, so this is optional.
     */
    @Override
    public void close() {
        datatype.free();
    }

    /** {@code MPI_Type_size}: returns how many bytes of data one item has, which is also its packed size. */
    public long byteSize() {
        return datatype.size;
    }

    /** {@code MPI_Type_get_extent}: returns how many bytes apart consecutive items are. */
    public long extent() {
        return datatype.extent();
    }

    /** {@code MPI_Type_get_extent}: returns where the {@link #extent} starts, in bytes from an item's origin. */
    public long lowerBound() {
        return datatype.map.bounds.start();
    }

    /**
     * {@code MPI_Type_get_true_extent}: returns how many bytes lie from the first byte of an item's data to the end of
     * its last.
     */
    public long trueExtent() {
        return datatype.map.data.bytes();
    }

    /** {@code MPI_Type_get_true_extent}: returns where the data starts, in bytes from an item's origin. */
    public long trueLowerBound() {
        return datatype.map.data.start();
    }

    /**
     * Returns the layout of one item of a type that is predefined or was made from a layout. A pair is a struct with
     * the members {@code value} and {@code index}; a complex number has {@code real} and {@code imaginary}.
     */
    public MemoryLayout layout() {
        return datatype.layout();
    }

    /** {@code MPI_Type_get_envelope} and {@code MPI_Type_get_contents}: returns how the type was made. */
    public Contents contents() {
        return new Contents(combiner, arguments, types);
    }

    @Override
    public String toString() {
        return datatype.toString();
    }

    private Type derivedFromNumbers(Datatype derived, Combiner call, long... numbers) {
        Numbers[] each = new Numbers[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            each[i] = Numbers.of(numbers[i]);
        }
        return new Type(derived, call, List.of(this), each);
    }

    private Type indexed(Numbers lengths, Numbers offsets) {
        return new Type(datatype.indexed(lengths, offsets), Combiner.INDEXED, List.of(this), lengths, offsets);
    }
}
