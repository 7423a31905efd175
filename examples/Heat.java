import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.grid.Checkpoint;
import jmpi.grid.DoubleField;
import jmpi.grid.Field;
import jmpi.grid.Grid;

/**
 * Heat spreads from the left edge of a square plate. Each rank computes the interior of its tile while the ghosts of
 * its edges travel.
 *
 * <p>Given a file, it writes a checkpoint there every 500 steps, and goes on from it when started again, on any number
 * of ranks. A second argument stops it after so many steps. {@code -Dside=N} sets the plate's size.
 */
public final class Heat {
    private static final int SIDE = Integer.getInteger("side", 60);
    private static final double TOLERANCE = 1e-2;
    private static final int STEPS_PER_CHECKPOINT = 500;

    private final Comm world;
    private DoubleField plate;
    private DoubleField next;
    private double change;

    private Heat(Comm world) {
        Grid grid = Grid.of(world, SIDE, SIDE).ghosts(1).withoutCorners();
        this.world = world;
        this.plate = grid.doubles();
        this.next = grid.doubles();
        // The ghosts beyond the edges are never exchanged, and so hold the boundary's temperature.
        plate.forEachLine(1, (index, _) -> {
            if (index[1] == 0) {
                plate.set(index[0], -1, 100);
                next.set(index[0], -1, 100);
            }
        });
    }

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            new Heat(mpi.world())
                    .solve(
                            Stream.of(args).findFirst().map(Path::of),
                            args.length > 1 ? Long.parseLong(args[1]) : Long.MAX_VALUE);
        }
    }

    private void solve(Optional<Path> file, long maxSteps) {
        Checkpoint start = Checkpoint.of("plate", plate);
        long steps = file.filter(start::exists)
                .map(path -> start.load(path).getLong("steps"))
                .orElse(0L);
        do {
            step();
            if (++steps % STEPS_PER_CHECKPOINT == 0 && file.isPresent()) {
                Checkpoint.of("plate", plate).with("steps", steps).save(file.get());
            }
        } while (change > TOLERANCE && steps < maxSteps);

        double warmest = 0;
        for (long i = 0; i < SIDE; i++) {
            warmest = plate.grid().owns(i, SIDE - 1) ? Math.max(warmest, plate.get(i, SIDE - 1)) : warmest;
        }
        warmest = world.allReduce(warmest, Op.MAX);
        if (world.rank() == 0) {
            System.out.println((change > TOLERANCE ? "Stopped" : "Settled") + " after " + steps
                    + " steps; the far edge reaches " + warmest);
        }
    }

    private void step() {
        Field.RowAction relax = this::relax;
        change = 0;
        plate.ghosts().start();
        plate.forEachInteriorRow(relax);
        plate.ghosts().finish();
        plate.forEachBoundaryRow(relax);
        change = world.allReduce(change, Op.MAX);

        DoubleField old = plate;
        plate = next;
        next = old;
    }

    /** Averages each cell's neighbours into the next plate, and notes the largest change. */
    private void relax(int from, int to) {
        double[] in = plate.array();
        double[] out = next.array();
        int row = plate.stride(0);
        double largest = change;
        for (int at = from; at < to; at++) {
            out[at] = (in[at - row] + in[at + row] + in[at - 1] + in[at + 1]) / 4;
            largest = Math.max(largest, Math.abs(out[at] - in[at]));
        }
        change = largest;
    }
}
