package jmpi.bench.times;

import java.util.Locale;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.grid.DoubleField;
import jmpi.grid.Grid;

/**
 * Times a ghost exchange and a transpose of a periodic cube of doubles, as {@code grid-times.c} does. The argument is
 * the cube's side. The time is the median of the last five of ten rounds of 0.2 s.
 */
public final class GridTimes {
    private static final int ROUNDS = 10;
    private static final long ROUND_NS = 200_000_000;

    private GridTimes() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            long side = Long.parseLong(args[0]);
            Grid grid = Grid.of(world, side, side, side).periodic(true);
            DoubleField u = grid.ghosts(1).doubles();
            DoubleField slabs = grid.parts(0, 1, 1).doubles();
            DoubleField transposed = grid.parts(1, 0, 1).doubles();
            u.forEachCell((x, at) -> u.array()[at] = valueAt(x, side));
            u.copyTo(slabs);

            double ghosts = microseconds(world, u::exchangeGhosts);
            double transpose = microseconds(world, () -> slabs.copyTo(transposed));
            long[] corner = {grid.start(0) - 1, grid.start(1) - 1, grid.start(2) - 1};
            check(u.get(corner) == valueAt(corner, side));
            transposed.forEachCell((x, at) -> check(transposed.array()[at] == valueAt(x, side)));
            if (world.rank() == 0) {
                System.out.printf(Locale.ROOT, "ghosts %.1f us, transpose %.1f us%n", ghosts, transpose);
            }
        }
    }

    private static double microseconds(Comm world, Runnable step) {
        double[] times = new double[ROUNDS / 2];
        long steps = 1;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (long i = 0; i < steps; i++) {
                step.run();
            }
            long stepNs = world.allReduce(System.nanoTime() - start, Op.MAX) / steps;
            times[round % times.length] = stepNs / 1e3;
            steps = Math.max(1, ROUND_NS / stepNs);
        }
        return FileTimes.median(times);
    }

    private static double valueAt(long[] x, long side) {
        return (double)
                ((Math.floorMod(x[0], side) * side + Math.floorMod(x[1], side)) * side + Math.floorMod(x[2], side));
    }

    private static void check(boolean isRight) {
        if (!isRight) {
            throw new IllegalStateException("a cell has the wrong value");
        }
    }
}
