package jmpi.grid.layout;

/** Copies a box of cells between two arrays. Once made, it allocates nothing. */
public final class BoxCopy {
    /** Shorter runs are not worth a call of {@code arraycopy} each. */
    private static final int MIN_BULK_LENGTH = 5;

    /** Where a box lies in an array: its first element, and the distance between cells on each axis. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Side(int start, int[] strides) {
        public static Side of(Tile tile, Box box) {
            return new Side(tile.positionOf(box.starts()), tile.strides);
        }

        /** Returns the side of an array that holds only the box, from {@code start} on. */
        public static Side packed(int start, Box box, int cellLength) {
            int[] strides = new int[box.dimensions()];
            for (int axis = strides.length - 1, stride = cellLength; axis >= 0; stride *= (int) box.count(axis--)) {
                strides[axis] = stride;
            }
            return new Side(start, strides);
        }
    }

    private final Storage storage;
    private final int from;
    private final int to;

    /** The length of a run that is contiguous on both sides. */
    private final int runLength;

    /** How often each loop around a run repeats, from the innermost loop outwards. There is at least one loop. */
    private final int[] counts;

    private final int[] fromStrides;
    private final int[] toStrides;
    private final int loops;

    /** Plans the copy of a box that is not empty. Only its size is used; the two sides say where the cells lie. */
    public BoxCopy(Storage storage, Box box, int cellLength, Side source, Side target) {
        this.storage = storage;
        this.from = source.start;
        this.to = target.start;
        this.counts = new int[box.dimensions()];
        this.fromStrides = new int[box.dimensions()];
        this.toStrides = new int[box.dimensions()];
        int length = cellLength;
        int used = 0;
        counts[0] = 1;
        for (int axis = box.dimensions() - 1; axis >= 0; axis--) {
            int count = (int) box.count(axis);
            if (used == 0 && source.strides[axis] == length && target.strides[axis] == length) {
                length *= count;
            } else if (count > 1) {
                counts[used] = count;
                fromStrides[used] = source.strides[axis];
                toStrides[used++] = target.strides[axis];
            }
        }
        this.runLength = length;
        this.loops = Math.max(1, used);
    }

    public void copy(Object source, Object target) {
        run(false, loops - 1, source, from, target, to);
    }

    /** As {@link #copy}, but adds the source's values to the target's. */
    public void add(Object source, Object target) {
        run(true, loops - 1, source, from, target, to);
    }

    private void run(boolean adds, int loop, Object source, int first, Object target, int at) {
        if (loop == 0 && !adds) {
            copyRuns(source, first, fromStrides[0], target, at, toStrides[0]);
        } else if (loop < 0) {
            storage.add(source, first, target, at, runLength);
        } else {
            for (int i = 0; i < counts[loop]; i++) {
                run(adds, loop - 1, source, first + i * fromStrides[loop], target, at + i * toStrides[loop]);
            }
        }
    }

    private void copyRuns(Object in, int inStart, int inStride, Object out, int outStart, int outStride) {
        if (runLength < MIN_BULK_LENGTH) {
            for (int i = 0; i < runLength; i++) {
                storage.copyStrided(in, inStart + i, inStride, out, outStart + i, outStride, counts[0]);
            }
        } else {
            for (int i = 0; i < counts[0]; i++) {
                System.arraycopy(in, inStart + i * inStride, out, outStart + i * outStride, runLength);
            }
        }
    }
}
