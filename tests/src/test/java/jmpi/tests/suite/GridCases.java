package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.grid.ByteField;
import jmpi.grid.Complex;
import jmpi.grid.ComplexField;
import jmpi.grid.DoubleField;
import jmpi.grid.Field;
import jmpi.grid.FloatField;
import jmpi.grid.GhostExchange;
import jmpi.grid.Grid;
import jmpi.grid.IntField;
import jmpi.grid.LongField;

/** Random grids on each number of ranks up to the job's, against a sequential model. */
final class GridCases extends Cases {
    private static final int TRIALS = Integer.getInteger("suite.grids", 4);

    /** A grid, and what it was made from. */
    private record Spec(Grid grid, long[] shape, boolean[] periodic, int[] ghosts, boolean hasCorners, int components) {
        int cells() {
            return (int) LongStream.of(shape).reduce(1, (a, b) -> a * b);
        }

        /** Returns the number of the cell that an index mirrors, or -1 beyond an end. */
        int cellAt(long[] index) {
            long cell = 0;
            for (int axis = 0; axis < shape.length; axis++) {
                if (!periodic[axis] && (index[axis] < 0 || index[axis] >= shape[axis])) {
                    return -1;
                }
                cell = cell * shape[axis] + Math.floorMod(index[axis], shape[axis]);
            }
            return (int) cell;
        }

        boolean isExchanged(long[] index) {
            long outside = IntStream.range(0, shape.length)
                    .filter(axis -> index[axis] < grid.start(axis) || index[axis] >= grid.end(axis))
                    .count();
            return cellAt(index) >= 0 && (hasCorners || outside <= 1);
        }

        /** Returns the indices of this rank's cells and ghosts, each with a component if there are several. */
        List<long[]> held() {
            List<long[]> all = List.<long[]>of(new long[0]);
            for (int axis = 0; axis < shape.length + (components > 1 ? 1 : 0); axis++) {
                if (axis < shape.length && grid.start(axis) == grid.end(axis)) {
                    return List.of();
                }
                long from = axis < shape.length ? grid.start(axis) - ghosts[axis] : 0;
                long to = axis < shape.length ? grid.end(axis) + ghosts[axis] : components;
                all = all.stream()
                        .flatMap(head -> LongStream.range(from, to)
                                .mapToObj(last -> LongStream.concat(LongStream.of(head), LongStream.of(last))
                                        .toArray()))
                        .toList();
            }
            return all;
        }

        int numberAt(long[] index) {
            return cellAt(index) * components + (components > 1 ? (int) index[shape.length] : 0);
        }

        boolean owns(long[] index) {
            return IntStream.range(0, shape.length)
                    .allMatch(axis -> index[axis] >= grid.start(axis) && index[axis] < grid.end(axis));
        }
    }

    @Case
    void ghostsCopiesAndReductionsAgreeWithTheModel() {
        for (int ranks = 1; ranks <= size; ranks++) {
            SplittableRandom random = common.split();
            try (Comm part = comm.split(rank < ranks ? 0 : 1, -rank)) {
                for (int trial = 0; trial < TRIALS && rank < ranks; trial++) {
                    long[] shape = random.longs(random.nextInt(1, 5), 1, 7).toArray();
                    int components = random.nextInt(1, 4);
                    Spec spec = randomSpec(part, shape, components, random);
                    exchangeAndAdd(spec, random.nextBoolean());
                    copyAndReduce(spec, randomSpec(part, shape, components, random), random);
                }
            }
        }
    }

    @Case(minRanks = 3)
    void aFieldMovesToOtherRanksAndBack() {
        DoubleField u = Grid.of(comm, 40, 30, 20).ghosts(1).doubles();
        u.forEachCell((x, at) -> u.array()[at] = 600 * x[0] + 20 * x[1] + x[2]);
        DoubleField back = u.grid().pencils(0).doubles();
        try (Comm some = comm.split(rank == 1 ? 1 : 0, -rank)) {
            DoubleField moved = rank == 1 ? null : u.grid().on(some).doubles();
            Field.copy(comm, u, moved);
            Field.copy(comm, moved, back);
            if (moved != null) {
                refused(Reason.COUNT, "of its source, which has 24000", () -> u.copyTo(moved));
            }
        }
        try (Comm shrunken = comm.shrink()) {
            DoubleField last = u.grid().on(shrunken).doubles();
            back.copyTo(last);
            same(
                    last.gather(0),
                    IntStream.range(0, rank == 0 ? 24_000 : 0).asDoubleStream().toArray());
        }
    }

    @Case(minRanks = 2)
    void wildcardsOfTheProgramSeeNoGhostsAndItsRevocationEndsTheirWait() {
        IntField u = Grid.of(comm, size).periodic(true).ghosts(1).ints();
        Request any = comm.irecv(ints(0), Comm.ANY_SOURCE, Comm.ANY_TAG);
        u.exchangeGhosts();
        check(any.cancel(), "the wildcard has matched nothing");
        mpi.world().barrier();
        if (rank == 0) {
            comm.revoke();
        } else if (rank == 1) {
            refused(Reason.REVOKED, "revoked", u::exchangeGhosts);
        }
        mpi.world().barrier();
    }

    private static Spec randomSpec(Comm part, long[] shape, int components, SplittableRandom random) {
        boolean[] periodic = new boolean[shape.length];
        IntStream.range(0, shape.length).forEach(axis -> periodic[axis] = random.nextBoolean());
        int[] ghosts = random.ints(shape.length, 0, shape.length > 2 ? 3 : 9).toArray();
        Grid grid = Grid.of(part, shape).periodic(periodic).ghosts(ghosts);
        int axis = random.nextInt(shape.length);
        long[] counts = new long[part.size()];
        random.ints(shape[axis], 0, counts.length).forEach(owner -> counts[owner]++);
        grid = switch (random.nextInt(3)) {
            case 0 -> grid;
            case 1 -> grid.pencils(axis);
            default ->
                grid.split(IntStream.range(0, shape.length)
                        .mapToObj(other -> other == axis ? Blocks.of(counts) : Blocks.of(shape[other]))
                        .toArray(Blocks[]::new));
        };
        boolean hasCorners = random.nextBoolean();
        return new Spec(hasCorners ? grid : grid.withoutCorners(), shape, periodic, ghosts, hasCorners, components);
    }

    /** Fields of all six types share each message. */
    private static void exchangeAndAdd(Spec spec, boolean isSplit) {
        Grid grid = spec.grid;
        DoubleField doubles = grid.doubles(spec.components);
        FloatField floats = grid.floats(spec.components);
        LongField longs = grid.longs(spec.components);
        IntField ints = grid.ints(spec.components);
        ByteField bytes = grid.bytes(spec.components);
        ComplexField complexes = grid.complexes(spec.components);
        ObjIntConsumer<long[]> setAll = (index, value) -> {
            doubles.set(index, value);
            floats.set(index, value);
            longs.set(index, value);
            ints.set(index, value);
            bytes.set(index, (byte) value);
            complexes.set(index, value, 2 * value);
        };
        ObjIntConsumer<long[]> expectAll = (index, value) -> same(
                List.of(
                        doubles.get(index),
                        floats.get(index),
                        longs.get(index),
                        ints.get(index),
                        bytes.get(index),
                        complexes.get(index)),
                List.of(
                        (double) value,
                        (float) value,
                        (long) value,
                        value,
                        (byte) value,
                        new Complex(value, 2 * value)));
        List<long[]> held = spec.held();
        held.forEach(index -> setAll.accept(index, spec.owns(index) ? spec.numberAt(index) : -1));
        GhostExchange exchange = GhostExchange.of(doubles, bytes, floats, longs, ints, complexes);
        if (isSplit) {
            exchange.start();
            int[] visits = new int[ints.array().length];
            ints.forEachInteriorRow((from, to) -> IntStream.range(from, to).forEach(at -> visits[at]++));
            exchange.finish();
            ints.forEachBoundaryRow((from, to) -> IntStream.range(from, to).forEach(at -> visits[at]++));
            held.forEach(index -> same(visits[ints.position(index)], spec.owns(index) ? 1 : 0));
        } else {
            exchange.exchange();
        }
        held.forEach(index -> expectAll.accept(index, spec.isExchanged(index) ? spec.numberAt(index) : -1));

        int[] sums = new int[spec.cells() * spec.components];
        ToIntFunction<long[]> share =
                index -> Arrays.hashCode(index) % 7 + grid.comm().rank();
        held.forEach(index -> setAll.accept(index, share.applyAsInt(index)));
        held.stream().filter(spec::isExchanged).forEach(index -> sums[spec.numberAt(index)] += share.applyAsInt(index));
        grid.comm().allReduce(Buf.of(sums), Op.SUM);
        exchange.addToOwners();
        held.forEach(index ->
                expectAll.accept(index, spec.owns(index) ? sums[spec.numberAt(index)] : share.applyAsInt(index)));
    }

    private static void copyAndReduce(Spec from, Spec to, SplittableRandom random) {
        double[] all = random.doubles(from.cells() * (long) from.components, -1, 1)
                .map(x -> Math.scalb(x, (int) (x * 1e6) % 200))
                .toArray();
        DoubleField source = from.grid.doubles(from.components);
        DoubleField target = to.grid.doubles(to.components);
        from.held().forEach(index -> source.set(index, from.owns(index) ? all[from.numberAt(index)] : Double.NaN));
        source.copyTo(target);
        source.copyTo(target);
        to.held().forEach(index -> same(target.get(index), (Object) (to.owns(index) ? all[to.numberAt(index)] : 0.0)));
        int root = random.nextInt(from.grid.comm().size());
        same(source.gather(root), from.grid.comm().rank() == root ? all : new double[0]);
        double squares = exactSum(DoubleStream.of(all).map(x -> x * x));
        same(
                List.of(source.sum(), source.min(), source.max(), source.dot(source), target.norm()),
                List.of(
                        exactSum(DoubleStream.of(all)),
                        DoubleStream.of(all).min().orElseThrow(),
                        DoubleStream.of(all).max().orElseThrow(),
                        squares,
                        Math.sqrt(squares)));
    }

    private static double exactSum(DoubleStream values) {
        return values.mapToObj(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }
}
