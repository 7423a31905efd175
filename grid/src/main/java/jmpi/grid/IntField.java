package jmpi.grid;

import jmpi.grid.layout.Storage;

/** A field of {@code int}s, from {@link Grid#ints()}. */
public final class IntField extends IntegerField<IntField> {
    private final int[] array = (int[]) cells;

    IntField(Grid grid, int components) {
        super(grid, Storage.INT, components);
    }

    /** Returns the array that holds this rank's cells and ghosts. It is the field itself, and no copy. */
    public int[] array() {
        return array;
    }

    /** Collectively returns all cells in C order on one rank, and an empty array on the others. */
    public int[] gather(int root) {
        return (int[]) gather(root, whole -> whole.ints(components));
    }

    /** Returns the value at one index, which this rank must hold. */
    public int get(long i) {
        return array[position(i)];
    }

    /** Sets the value at one index. */
    public void set(long i, int value) {
        array[position(i)] = value;
    }

    /** Returns the value at two indices, which this rank must hold. */
    public int get(long i, long j) {
        return array[position(i, j)];
    }

    /** Sets the value at two indices. */
    public void set(long i, long j, int value) {
        array[position(i, j)] = value;
    }

    /** Returns the value at three indices, which this rank must hold. */
    public int get(long i, long j, long k) {
        return array[position(i, j, k)];
    }

    /** Sets the value at three indices. */
    public void set(long i, long j, long k, int value) {
        array[position(i, j, k)] = value;
    }

    /** Returns the value at four indices, which this rank must hold. */
    public int get(long i, long j, long k, long l) {
        return array[position(i, j, k, l)];
    }

    /** Sets the value at four indices. */
    public void set(long i, long j, long k, long l, int value) {
        array[position(i, j, k, l)] = value;
    }

    /** Returns the value at any number of indices, which this rank must hold. */
    public int get(long... index) {
        return array[position(index)];
    }

    /** Sets the value at any number of indices. */
    public void set(long[] index, int value) {
        array[position(index)] = value;
    }
}
