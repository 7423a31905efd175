package jmpi.grid.layout;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The cells from {@code starts} up to {@code ends}, by global indices. */
@SuppressWarnings("ArrayRecordComponent")
public record Box(long[] starts, long[] ends) {
    public int dimensions() {
        return starts.length;
    }

    public long count(int axis) {
        return Math.max(0, ends[axis] - starts[axis]);
    }

    public boolean isEmpty() {
        for (int axis = 0; axis < starts.length; axis++) {
            if (ends[axis] <= starts[axis]) {
                return true;
            }
        }
        return false;
    }

    public long cells() {
        return IntStream.range(0, dimensions()).mapToLong(this::count).reduce(1, Math::multiplyExact);
    }

    public Box intersection(Box other) {
        long[] from = new long[dimensions()];
        long[] to = new long[dimensions()];
        Arrays.setAll(from, axis -> Math.max(starts[axis], other.starts[axis]));
        Arrays.setAll(to, axis -> Math.min(ends[axis], other.ends[axis]));
        return new Box(from, to);
    }

    /** Returns the same box, with another range on one axis. */
    public Box with(int axis, long start, long end) {
        Box changed = new Box(starts.clone(), ends.clone());
        changed.starts[axis] = start;
        changed.ends[axis] = end;
        return changed;
    }

    /**
     * Moves {@code index} to the next cell in C order, changing only its first {@code axes} axes. Returns false if
     * there is no next cell.
     */
    public boolean advance(long[] index, int axes) {
        for (int axis = axes - 1; axis >= 0; axis--) {
            if (++index[axis] < ends[axis]) {
                return true;
            }
            index[axis] = starts[axis];
        }
        return false;
    }

    @Override
    public String toString() {
        return IntStream.range(0, dimensions())
                .mapToObj(axis -> starts[axis] + ":" + ends[axis])
                .collect(joining(", ", "[", "]"));
    }
}
