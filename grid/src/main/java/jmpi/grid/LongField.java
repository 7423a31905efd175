package jmpi.grid;

import jmpi.grid.layout.Storage;

/** A field of {@code long}s, from {@link Grid#longs()}. */
public final class LongField extends IntegerField<LongField> {
    private final long[] array = (long[]) cells;

    LongField(Grid grid, int components) {
        super(grid, Storage.LONG, components);
    }

    /** Returns the array that holds this rank's cells and ghosts. It is the field itself, and no copy. */
    public long[] array() {
        return array;
    }

    /** Collectively returns all cells in C order on one rank, and an empty array on the others. */
    public long[] gather(int root) {
        return (long[]) gather(root, whole -> whole.longs(components));
    }

    /** Returns the value at one index, which this rank must hold. */
    public long get(long i) {
        return array[position(i)];
    }

    /** Sets the value at one index. */
    public void set(long i, long value) {
        array[position(i)] = value;
    }

    /** Returns the value at two indices, which this rank must hold. */
    public long get(long i, long j) {
        return array[position(i, j)];
    }

    /** Sets the value at two indices. */
    public void set(long i, long j, long value) {
        array[position(i, j)] = value;
    }

    /** Returns the value at three indices, which this rank must hold. */
    public long get(long i, long j, long k) {
        return array[position(i, j, k)];
    }

    /** Sets the value at three indices. */
    public void set(long i, long j, long k, long value) {
        array[position(i, j, k)] = value;
    }

    /** Returns the value at four indices, which this rank must hold. */
    public long get(long i, long j, long k, long l) {
        return array[position(i, j, k, l)];
    }

    /** Sets the value at four indices. */
    public void set(long i, long j, long k, long l, long value) {
        array[position(i, j, k, l)] = value;
    }

    /** Returns the value at any number of indices, which this rank must hold. */
    public long get(long... index) {
        return array[position(index)];
    }

    /** Sets the value at any number of indices. */
    public void set(long[] index, long value) {
        array[position(index)] = value;
    }
}
