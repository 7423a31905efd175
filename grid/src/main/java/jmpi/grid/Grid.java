package jmpi.grid;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.Attribute;
import jmpi.Blocks;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.grid.layout.Axis;
import jmpi.grid.layout.Box;
import jmpi.grid.layout.Decomposition;

/**
 * A box of cells that is split among a communicator's ranks. Its {@link Field}s hold the numbers.
 *
 * <pre>{@code
 * Grid grid = Grid.of(world, 50, 36, 28).periodic(true, true, false).ghosts(2);
 * DoubleField u = grid.doubles();
 * }</pre>
 *
 * <p>A grid is immutable: each method that sets something returns a new one. None communicates, but all ranks must
 * describe the same grid. A rank may own no cells.
 */
public final class Grid {
    /** Keeps the fields' messages apart from the program's. */
    private static final Attribute<Comm> CHANNEL =
            Attribute.create((_, _) -> Optional.empty(), (_, own) -> own.close());

    final Decomposition decomposition;
    final Box owned;
    private final Comm comm;

    private Grid(Comm comm, Decomposition decomposition) {
        this.comm = comm;
        this.decomposition = decomposition;
        this.owned = decomposition.boxOf(comm.rank());
    }

    /** Returns a grid with so many cells on each axis, split evenly. It is not periodic, and has no ghosts. */
    public static Grid of(Comm comm, long... shape) {
        if (shape.length == 0
                || LongStream.of(shape).anyMatch(length -> length < 0)
                || LongStream.of(shape).asDoubleStream().reduce(1, (a, b) -> a * Math.max(1, b)) > 0x1p56) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the shape is " + Arrays.toString(shape)
                            + " but needs an axis, no negative length, and at most 2^56 cells");
        }
        List<Axis> whole = LongStream.of(shape)
                .mapToObj(length -> new Axis(new long[] {0, length}, false, 0))
                .toList();
        return evenly(comm, new Decomposition(whole, true), new int[shape.length]);
    }

    /** Says for each axis, or once for all, whether the ghosts beyond one end mirror the cells at the other. */
    public Grid periodic(boolean... isPeriodic) {
        IntUnaryOperator which = oneOrEach("periodic", isPeriodic.length);
        return withAxes(index -> axis(index).withGhosts(isPeriodic[which.applyAsInt(index)], axis(index).ghosts));
    }

    /**
     * Gives each axis, or all alike, so many layers of ghosts on both sides of a rank's cells. They may be wider than a
     * neighbour's part.
     */
    public Grid ghosts(int... widths) {
        IntUnaryOperator which = oneOrEach("ghosts", widths.length);
        if (IntStream.of(widths).anyMatch(width -> width < 0)) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the ghosts' widths are " + Arrays.toString(widths) + " but must not be negative");
        }
        return withAxes(index -> axis(index).withGhosts(axis(index).isPeriodic, widths[which.applyAsInt(index)]));
    }

    /** Leaves the ghosts of edges and corners out of exchanges, which suits a stencil that has the shape of a star. */
    public Grid withoutCorners() {
        return new Grid(comm, new Decomposition(decomposition.axes(), false));
    }

    /** Splits each axis evenly into so many parts. For a 0, jmpi chooses. */
    public Grid parts(int... counts) {
        checkOneEach("parts", counts.length);
        if (IntStream.of(counts).anyMatch(count -> count < 0)) {
            throw new MpiException(
                    MpiException.Reason.TOPOLOGY,
                    "the parts are " + Arrays.toString(counts) + " but must not be negative");
        }
        return evenly(comm, decomposition, counts);
    }

    /**
     * Splits each axis into parts with the given counts of cells. There must be a rank for each combination of parts.
     */
    public Grid split(Blocks... parts) {
        checkOneEach("split", parts.length);
        var _ = Decomposition.chooseParts(
                shape(), Stream.of(parts).mapToInt(Blocks::size).toArray(), comm.size());
        return withAxes(index -> axis(index).splitInto(parts[index]));
    }

    /** Returns the same grid, split so that a rank has all of one axis. */
    public Grid pencils(int axis) {
        checkAxis(axis);
        return dimensions() == 1
                ? allOn(0)
                : parts(IntStream.range(0, dimensions())
                        .map(other -> other == axis ? 1 : 0)
                        .toArray());
    }

    /** Returns the same grid, split evenly among the ranks of another communicator. */
    public Grid on(Comm other) {
        return evenly(other, decomposition, new int[dimensions()]);
    }

    /** Returns the communicator whose ranks share the cells. */
    public Comm comm() {
        return comm;
    }

    /** Returns the number of axes. */
    public int dimensions() {
        return decomposition.axes().size();
    }

    /** Returns the number of cells on each axis. */
    public long[] shape() {
        return decomposition.axes().stream().mapToLong(axis -> axis.length).toArray();
    }

    /** Returns the number of cells on an axis. */
    public long length(int axis) {
        return axis(axis).length;
    }

    /** Returns the first index on an axis that this rank owns. */
    public long start(int axis) {
        return owned.starts()[checkAxis(axis)];
    }

    /** Returns the index that follows the last one that this rank owns. */
    public long end(int axis) {
        return owned.ends()[checkAxis(axis)];
    }

    /** Returns the rank that owns a cell. */
    public int owner(long... index) {
        checkOneEach("owner", index.length);
        return decomposition.rankOf(axis -> axis(axis).ownerOf(Objects.checkIndex(index[axis], length(axis))));
    }

    /** Tells whether this rank owns a cell. */
    public boolean owns(long... index) {
        return owner(index) == comm.rank();
    }

    /** Returns a new field of zeros. */
    public DoubleField doubles() {
        return doubles(1);
    }

    /** Returns a new field of zeros, with so many components per cell. If there are several, a last index picks one. */
    public DoubleField doubles(int components) {
        return new DoubleField(this, components);
    }

    /** Returns a new field of zeros. */
    public FloatField floats() {
        return floats(1);
    }

    /** Returns a new field of zeros, with so many components per cell. If there are several, a last index picks one. */
    public FloatField floats(int components) {
        return new FloatField(this, components);
    }

    /** Returns a new field of zeros. */
    public LongField longs() {
        return longs(1);
    }

    /** Returns a new field of zeros, with so many components per cell. If there are several, a last index picks one. */
    public LongField longs(int components) {
        return new LongField(this, components);
    }

    /** Returns a new field of zeros. */
    public IntField ints() {
        return ints(1);
    }

    /** Returns a new field of zeros, with so many components per cell. If there are several, a last index picks one. */
    public IntField ints(int components) {
        return new IntField(this, components);
    }

    /** Returns a new field of zeros. */
    public ByteField bytes() {
        return bytes(1);
    }

    /** Returns a new field of zeros, with so many components per cell. If there are several, a last index picks one. */
    public ByteField bytes(int components) {
        return new ByteField(this, components);
    }

    /** Returns a new field of zeros. */
    public ComplexField complexes() {
        return complexes(1);
    }

    /** Returns a new field of zeros, with so many components per cell. If there are several, a last index picks one. */
    public ComplexField complexes(int components) {
        return new ComplexField(this, components);
    }

    @Override
    public String toString() {
        return "Grid" + Arrays.toString(shape()) + ", of which rank " + comm.rank() + " owns " + owned;
    }

    /**
     * Returns the private communicator that carries the fields' messages. The first call for a {@code comm} creates it,
     * and so is collective.
     */
    static Comm channelOf(Comm comm) {
        Comm channel = comm.attribute(CHANNEL).orElse(null);
        if (channel == null) {
            channel = comm.dupForLibrary();
            comm.setAttribute(CHANNEL, channel);
        }
        return channel;
    }

    /** Returns the same cells, all on one rank. */
    Grid allOn(int root) {
        if (root < 0 || root >= comm.size()) {
            throw new MpiException(
                    MpiException.Reason.RANK, "root is " + root + " but must be from 0 to " + (comm.size() - 1));
        }
        long[] counts = new long[comm.size()];
        counts[root] = length(0);
        return withAxes(index -> axis(index).splitInto(index == 0 ? Blocks.of(counts) : Blocks.of(length(index))));
    }

    Axis axis(int axis) {
        return decomposition.axes().get(checkAxis(axis));
    }

    private static Grid evenly(Comm comm, Decomposition old, int[] fixed) {
        List<Axis> axes = old.axes();
        int[] parts = Decomposition.chooseParts(
                axes.stream().mapToLong(axis -> axis.length).toArray(), fixed, comm.size());
        List<Axis> split = IntStream.range(0, parts.length)
                .mapToObj(index -> axes.get(index).splitInto(Blocks.even(axes.get(index).length, parts[index])))
                .toList();
        return new Grid(comm, new Decomposition(split, old.hasCorners()));
    }

    private Grid withAxes(IntFunction<Axis> axisAt) {
        return new Grid(
                comm,
                new Decomposition(
                        IntStream.range(0, dimensions()).mapToObj(axisAt).toList(), decomposition.hasCorners()));
    }

    private int checkAxis(int axis) {
        if (axis < 0 || axis >= dimensions()) {
            throw new MpiException(
                    MpiException.Reason.TOPOLOGY, "axis is " + axis + " but must be from 0 to " + (dimensions() - 1));
        }
        return axis;
    }

    /** Returns a function from an axis to the index of its value, for a call that takes one value or one per axis. */
    private IntUnaryOperator oneOrEach(String call, int values) {
        if (values != 1) {
            checkOneEach(call, values);
        }
        return axis -> values == 1 ? 0 : axis;
    }

    private void checkOneEach(String call, int values) {
        if (values != dimensions()) {
            throw new MpiException(
                    MpiException.Reason.TOPOLOGY,
                    call + " got " + values + " values, but the grid has " + dimensions() + " axes");
        }
    }
}
