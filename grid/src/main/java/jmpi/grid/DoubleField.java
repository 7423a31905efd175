package jmpi.grid;

import jmpi.grid.layout.Storage;

/** A field of {@code double}s, from {@link Grid#doubles()}. */
public final class DoubleField extends RealField<DoubleField> {
    private final double[] array = (double[]) cells;

    DoubleField(Grid grid, int components) {
        super(grid, Storage.DOUBLE, components);
    }

    /** Returns the array that holds this rank's cells and ghosts. It is the field itself, and no copy. */
    public double[] array() {
        return array;
    }

    /** Collectively returns all cells in C order on one rank, and an empty array on the others. */
    public double[] gather(int root) {
        return (double[]) gather(root, whole -> whole.doubles(components));
    }

    /** Returns the value at one index, which this rank must hold. */
    public double get(long i) {
        return array[position(i)];
    }

    /** Sets the value at one index. */
    public void set(long i, double value) {
        array[position(i)] = value;
    }

    /** Returns the value at two indices, which this rank must hold. */
    public double get(long i, long j) {
        return array[position(i, j)];
    }

    /** Sets the value at two indices. */
    public void set(long i, long j, double value) {
        array[position(i, j)] = value;
    }

    /** Returns the value at three indices, which this rank must hold. */
    public double get(long i, long j, long k) {
        return array[position(i, j, k)];
    }

    /** Sets the value at three indices. */
    public void set(long i, long j, long k, double value) {
        array[position(i, j, k)] = value;
    }

    /** Returns the value at four indices, which this rank must hold. */
    public double get(long i, long j, long k, long l) {
        return array[position(i, j, k, l)];
    }

    /** Sets the value at four indices. */
    public void set(long i, long j, long k, long l, double value) {
        array[position(i, j, k, l)] = value;
    }

    /** Returns the value at any number of indices, which this rank must hold. */
    public double get(long... index) {
        return array[position(index)];
    }

    /** Sets the value at any number of indices. */
    public void set(long[] index, double value) {
        array[position(index)] = value;
    }
}
