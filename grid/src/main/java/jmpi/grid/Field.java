package jmpi.grid;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.MpiFile;
import jmpi.Type;
import jmpi.grid.format.FileBytes;
import jmpi.grid.format.NpyHeader;
import jmpi.grid.layout.Box;
import jmpi.grid.layout.Storage;
import jmpi.grid.layout.Tile;
import org.jspecify.annotations.Nullable;

/**
 * Numbers in the cells of a {@link Grid}. Each rank holds its own cells and their ghosts in one plain array, in C
 * order.
 *
 * <p>Indices are global, and that of a ghost may lie below 0 or beyond the grid. A field with several components takes
 * the component as one more index. Calls that are marked as collective are made by all ranks in the same order.
 *
 * @param <F> the field's own type
 */
public abstract sealed class Field<F extends Field<F>> permits RealField, IntegerField, ComplexField {
    /** Works on a run of the array that lies along the last axis. */
    @FunctionalInterface
    public interface RowAction {
        /** Gets the run's first position, and the one after its last. */
        void accept(int from, int to);
    }

    /** Works on one cell, or on the line that starts there. */
    @FunctionalInterface
    public interface CellAction {
        /** Gets the cell's global index, which it must not change or keep, and its position in the array. */
        void accept(long[] index, int position);
    }

    final Grid grid;
    final Storage storage;

    /** The type of one component, which for a complex number is two of the array's elements. */
    final Type type;

    final int components;
    final Tile tile;
    final Object cells;
    final Buf buffer;

    /**
     * The lowest value that this rank holds of each index. There is an index for each axis, and one more if a cell has
     * several components.
     */
    private final long[] lows;

    private final long[] counts;
    private final int[] steps;

    private final Box interior;
    private final List<Box> boundary;
    private @Nullable GhostExchange exchange;

    /** The plan of the last copy into this field, which is reused if the next source has the same grid. */
    private @Nullable Redistribution lastCopy;

    Field(Grid grid, Storage storage, Type type, int components) {
        if (components < 1 || components > Integer.MAX_VALUE / 2) {
            throw new MpiException(
                    MpiException.Reason.COUNT, "components is " + components + " but must be from 1 to 2^30");
        }
        int width = (int) (type.byteSize() / storage.type.byteSize());
        this.grid = grid;
        this.storage = storage;
        this.type = type;
        this.components = components;
        this.tile = new Tile(grid.owned, grid.decomposition.axes(), components * width);
        this.cells = storage.newArray(tile.length);
        this.buffer = storage.bufferOf(cells);
        int axes = grid.dimensions();
        int indices = components > 1 ? axes + 1 : axes;
        this.lows = Arrays.copyOf(tile.held.starts(), indices);
        this.counts = IntStream.range(0, indices)
                .mapToLong(axis -> axis < axes ? tile.held.count(axis) : components)
                .toArray();
        this.steps = IntStream.range(0, indices)
                .map(axis -> axis < axes ? tile.strides[axis] : width)
                .toArray();
        this.boundary = new ArrayList<>();
        Box rest = grid.owned;
        for (int axis = 0; axis < axes; axis++) {
            long low = Math.min(grid.end(axis), grid.start(axis) + grid.axis(axis).ghosts);
            long high = Math.max(low, grid.end(axis) - grid.axis(axis).ghosts);
            boundary.add(rest.with(axis, grid.start(axis), low));
            boundary.add(rest.with(axis, high, grid.end(axis)));
            rest = rest.with(axis, low, high);
        }
        this.interior = rest;
    }

    /**
     * Collectively copies a field onto ranks that need not be its own. All ranks of {@code over} call it, and each
     * passes null for a field of which it is no rank.
     *
     * @throws MpiException on all ranks, if the fields differ in shape or type, or some cells are on no rank
     */
    public static <F extends Field<F>> void copy(Comm over, @Nullable F source, @Nullable F target) {
        Redistribution.among(over, source, target).run(source, target);
    }

    /** Returns the grid. */
    public final Grid grid() {
        return grid;
    }

    /** Returns how many numbers a cell has. */
    public final int components() {
        return components;
    }

    /** Returns the distance in the array between cells that are neighbours on an axis. */
    public final int stride(int axis) {
        var _ = grid.axis(axis);
        return tile.strides[axis];
    }

    /** Returns a cell's position in the array. It throws unless this rank holds the cell, as its own or as a ghost. */
    public final int position(long i) {
        checkIndices(1);
        return offset(0, i);
    }

    /** As {@link #position(long)}, for two indices. */
    public final int position(long i, long j) {
        checkIndices(2);
        return offset(0, i) + offset(1, j);
    }

    /** As {@link #position(long)}, for three indices. */
    public final int position(long i, long j, long k) {
        checkIndices(3);
        return offset(0, i) + offset(1, j) + offset(2, k);
    }

    /** As {@link #position(long)}, for four indices. */
    public final int position(long i, long j, long k, long l) {
        checkIndices(4);
        return offset(0, i) + offset(1, j) + offset(2, k) + offset(3, l);
    }

    /** As {@link #position(long)}, for any number of indices. */
    public final int position(long... index) {
        checkIndices(index.length);
        int position = 0;
        for (int axis = 0; axis < index.length; axis++) {
            position += offset(axis, index[axis]);
        }
        return position;
    }

    /** Visits this rank's own cells, in C order. */
    public final void forEachCell(CellAction action) {
        forEachCell(tile.owned, action);
    }

    /** Visits the first cell of each of this rank's lines along an axis. */
    public final void forEachLine(int axis, CellAction action) {
        forEachCell(tile.owned.with(axis, grid.start(axis), Math.min(grid.start(axis) + 1, grid.end(axis))), action);
    }

    /** Visits this rank's own cells as runs of the array. It is the way to write a fast loop. */
    public final void forEachRow(RowAction action) {
        forEachRow(tile.owned, action);
    }

    /** As {@link #forEachRow}, for the cells from which a stencil as wide as the ghosts reaches no ghost. */
    public final void forEachInteriorRow(RowAction action) {
        forEachRow(interior, action);
    }

    /** As {@link #forEachRow}, for the cells that {@link #forEachInteriorRow} leaves out. */
    public final void forEachBoundaryRow(RowAction action) {
        for (int i = 0; i < boundary.size(); i++) {
            forEachRow(boundary.get(i), action);
        }
    }

    /** Collectively sets each ghost to its owner's value. Those beyond an end that is not periodic stay as they are. */
    public final void exchangeGhosts() {
        ghosts().exchange();
    }

    /** Collectively adds each ghost to its owner's value, which is the reverse of {@link #exchangeGhosts}. */
    public final void addGhostsToOwners() {
        ghosts().addToOwners();
    }

    /** Returns the exchange of this field alone, which can also be started and finished in separate calls. */
    public final GhostExchange ghosts() {
        if (exchange == null) {
            exchange = GhostExchange.of(this);
        }
        return exchange;
    }

    /**
     * Collectively copies the cells to a field of the same shape that may be split in another way, and leaves the
     * target's ghosts alone. If the target is on another communicator, this is {@link #copy} over the target's
     * communicator.
     */
    public final void copyTo(F target) {
        Field<F> into = target;
        if (!grid.comm().equals(into.grid.comm())) {
            Redistribution.among(into.grid.comm(), this, into).run(this, into);
            return;
        }
        if (into.lastCopy == null || !into.lastCopy.isFor(this)) {
            into.lastCopy = Redistribution.within(this, into);
        }
        into.lastCopy.run(this, into);
    }

    /**
     * Collectively returns the square root of the sum of all squared magnitudes. It is the same on any number of ranks.
     */
    public final double norm() {
        double squares = sumOfProducts(this, 1);
        if (squares >= 0x1p-900 && squares < Double.POSITIVE_INFINITY) {
            return Math.sqrt(squares);
        }
        // The squares overflowed or underflowed, but the norm may still fit a double. So sum again with scaled values.
        double scale = squares < 1 ? 0x1p600 : 0x1p-600;
        return Math.sqrt(sumOfProducts(this, scale)) / scale;
    }

    /** Collectively writes the field as an {@code .npy} file, which takes the path's place only once it is whole. */
    public final void save(Path path) {
        FieldIo io = new FieldIo(this);
        grid.comm().replaceFile(path, file -> io.writeNpy(file, 0));
    }

    /**
     * Collectively reads an {@code .npy} file, which any number of ranks or numpy may have written.
     *
     * @throws MpiException on all ranks and with the field unchanged, if the file has another shape or type or is cut
     */
    public final void load(Path path) {
        FieldIo io = new FieldIo(this);
        try (MpiFile file = grid.comm().open(path)) {
            io.read(file, io.checkedHeader(new FileBytes(file, path.toString()), 0, file.size()));
        }
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + " of " + NpyHeader.describe(shape());
    }

    /** Returns the shape that numpy sees. */
    final long[] shape() {
        long[] shape = Arrays.copyOf(grid.shape(), lows.length);
        Arrays.fill(shape, grid.dimensions(), shape.length, components);
        return shape;
    }

    /** Returns the array of a new field that has all cells on one rank, with no ghosts. */
    final Object gather(int root, Function<Grid, F> maker) {
        // Every rank checks, or the others would wait for a root that has thrown.
        if (LongStream.of(grid.shape()).reduce(1, Math::multiplyExact) > Tile.MAX_LENGTH / tile.cellLength) {
            throw new MpiException(
                    MpiException.Reason.COUNT, "a " + this + " does not fit one Java array; save it to a file instead");
        }
        Field<F> whole = maker.apply(grid.allOn(root).ghosts(0));
        Redistribution.within(this, whole).run(this, whole);
        return whole.cells;
    }

    /** Collectively sums the products of the two arrays' elements, each of which is first scaled. */
    final double sumOfProducts(Field<F> other, double scale) {
        ExactSum sum = new ExactSum();
        forEachRowWith(other, (own, theirs, length) -> {
            for (int i = 0; i < length; i++) {
                sum.add(scale * storage.realAt(cells, own + i) * (scale * storage.realAt(other.cells, theirs + i)));
            }
        });
        return sum.total(grid.comm());
    }

    interface RowPairAction {
        void accept(int own, int theirs, int length);
    }

    /** Visits the same rows of two fields, whose ghosts may differ. */
    final void forEachRowWith(Field<F> other, RowPairAction action) {
        if (components != other.components
                || !grid.comm().equals(other.grid.comm())
                || !grid.decomposition.isSplitAs(other.grid.decomposition)) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    this + " and " + other + " must have one shape and communicator, and be split alike; use copyTo");
        }
        int last = grid.dimensions() - 1;
        int length = (int) tile.owned.count(last) * tile.cellLength;
        forEachLine(last, (index, position) -> action.accept(position, other.tile.positionOf(index), length));
    }

    private void forEachCell(Box box, CellAction action) {
        long[] index = box.starts().clone();
        for (boolean isLeft = !box.isEmpty(); isLeft; isLeft = box.advance(index, index.length)) {
            action.accept(index, tile.positionOf(index));
        }
    }

    private void forEachRow(Box box, RowAction action) {
        if (!box.isEmpty()) {
            forEachRow(box, 0, tile.positionOf(box.starts()), action);
        }
    }

    private void forEachRow(Box box, int axis, int position, RowAction action) {
        int count = (int) box.count(axis);
        if (axis == tile.strides.length - 1) {
            action.accept(position, position + count * tile.cellLength);
            return;
        }
        for (int i = 0; i < count; i++) {
            forEachRow(box, axis + 1, position + i * tile.strides[axis], action);
        }
    }

    private void checkIndices(int given) {
        if (given != lows.length) {
            throw new IllegalArgumentException("a " + this + " takes " + lows.length + " indices, not " + given);
        }
    }

    private int offset(int axis, long index) {
        long local = index - lows[axis];
        if (local < 0 || local >= counts[axis]) {
            throw notHeld(axis, index);
        }
        return (int) local * steps[axis];
    }

    private IndexOutOfBoundsException notHeld(int axis, long index) {
        return new IndexOutOfBoundsException(
                axis == grid.dimensions()
                        ? "component " + index + " is not among the " + components + " of a " + this
                        : "index " + index + " on axis " + axis + " is not on rank "
                                + grid.comm().rank() + ", which owns " + tile.owned + " and with its ghosts holds "
                                + tile.held);
    }
}
