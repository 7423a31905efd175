package jmpi.grid;

import jmpi.Type;
import jmpi.grid.layout.Storage;

/**
 * A field of complex numbers, from {@link Grid#complexes()}. In its array, each real part is followed by the imaginary.
 */
public final class ComplexField extends Field<ComplexField> {
    private final double[] array = (double[]) cells;

    ComplexField(Grid grid, int components) {
        super(grid, Storage.DOUBLE, Type.DOUBLE_COMPLEX, components);
    }

    /** Returns the array that holds this rank's cells and ghosts. It is the field itself, and no copy. */
    public double[] array() {
        return array;
    }

    /** Collectively returns all cells in C order on one rank, and an empty array on the others. */
    public double[] gather(int root) {
        return (double[]) gather(root, whole -> whole.complexes(components));
    }

    /** Returns the value at one index, which this rank must hold. */
    public Complex get(long i) {
        return valueAt(position(i));
    }

    /** Sets the value at one index. */
    public void set(long i, double real, double imaginary) {
        put(position(i), real, imaginary);
    }

    /** Returns the value at two indices, which this rank must hold. */
    public Complex get(long i, long j) {
        return valueAt(position(i, j));
    }

    /** Sets the value at two indices. */
    public void set(long i, long j, double real, double imaginary) {
        put(position(i, j), real, imaginary);
    }

    /** Returns the value at three indices, which this rank must hold. */
    public Complex get(long i, long j, long k) {
        return valueAt(position(i, j, k));
    }

    /** Sets the value at three indices. */
    public void set(long i, long j, long k, double real, double imaginary) {
        put(position(i, j, k), real, imaginary);
    }

    /** Returns the value at four indices, which this rank must hold. */
    public Complex get(long i, long j, long k, long l) {
        return valueAt(position(i, j, k, l));
    }

    /** Sets the value at four indices. */
    public void set(long i, long j, long k, long l, double real, double imaginary) {
        put(position(i, j, k, l), real, imaginary);
    }

    /** Returns the value at any number of indices, which this rank must hold. */
    public Complex get(long... index) {
        return valueAt(position(index));
    }

    /** Sets the value at any number of indices. */
    public void set(long[] index, double real, double imaginary) {
        put(position(index), real, imaginary);
    }

    /** Collectively returns the sum, each part as {@link RealField#sum} does. */
    public Complex sum() {
        ExactSum real = new ExactSum();
        ExactSum imaginary = new ExactSum();
        forEachRow((from, to) -> {
            for (int at = from; at < to; at += 2) {
                real.add(array[at]);
                imaginary.add(array[at + 1]);
            }
        });
        return new Complex(real.total(grid.comm()), imaginary.total(grid.comm()));
    }

    /**
     * Collectively returns the sum of this field's conjugates times a field that is split alike, as numpy's
     * {@code vdot}.
     */
    public Complex dot(ComplexField other) {
        ExactSum imaginary = new ExactSum();
        forEachRowWith(other, (own, theirs, length) -> {
            for (int i = 0; i < length; i += 2) {
                imaginary.add(array[own + i] * other.array[theirs + i + 1]);
                imaginary.add(-array[own + i + 1] * other.array[theirs + i]);
            }
        });
        return new Complex(sumOfProducts(other, 1), imaginary.total(grid.comm()));
    }

    private Complex valueAt(int position) {
        return new Complex(array[position], array[position + 1]);
    }

    private void put(int position, double real, double imaginary) {
        array[position] = real;
        array[position + 1] = imaginary;
    }
}
