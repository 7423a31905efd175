import java.util.Arrays;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.Request;

/**
 * Heat spreads from the top edge of a square plate. Each rank holds a band of rows, plus one halo row above and below
 * that mirror its neighbours' edges.
 */
public final class Halo {
    private static final int SIDE = 64;
    private static final double TOLERANCE = 1e-2;
    private static final int HALO_TAG = 0;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            int rows = (int) Blocks.even(SIDE, world.size()).count(world.rank());
            double[][] plate = new double[rows + 2][SIDE];
            double[][] next = new double[rows + 2][SIDE];
            if (world.rank() == 0) {
                Arrays.fill(plate[0], 100);
                Arrays.fill(next[0], 100);
            }

            int steps = 0;
            double change;
            do {
                exchangeHalos(world, plate);
                change = world.allReduce(relax(plate, next), Op.MAX);
                double[][] previous = plate;
                plate = next;
                next = previous;
                steps++;
            } while (change > TOLERANCE);

            double[] whole = new double[SIDE * SIDE];
            Buf band = Buf.ofRows(plate).slice(SIDE, (long) rows * SIDE);
            world.gatherv(band, Buf.of(whole), Blocks.even(SIDE, world.size()).times(SIDE), 0);
            if (world.rank() == 0) {
                double centre = whole[SIDE / 2 * SIDE + SIDE / 2];
                System.out.println("Settled after " + steps + " steps; the centre is at " + centre);
            }
        }
    }

    private static void exchangeHalos(Comm world, double[][] plate) {
        int above = world.rank() == 0 ? Comm.NULL_RANK : world.rank() - 1;
        int below = world.rank() == world.size() - 1 ? Comm.NULL_RANK : world.rank() + 1;
        int last = plate.length - 2;
        Request.waitAll(
                world.irecv(Buf.of(plate[0]), above, HALO_TAG),
                world.irecv(Buf.of(plate[last + 1]), below, HALO_TAG),
                world.isend(Buf.of(plate[1]), above, HALO_TAG),
                world.isend(Buf.of(plate[last]), below, HALO_TAG));
    }

    /** Averages each cell's neighbours into {@code next} and returns the largest change. */
    private static double relax(double[][] plate, double[][] next) {
        double change = 0;
        for (int y = 1; y < plate.length - 1; y++) {
            for (int x = 1; x < SIDE - 1; x++) {
                next[y][x] = (plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1]) / 4;
                change = Math.max(change, Math.abs(next[y][x] - plate[y][x]));
            }
        }
        return change;
    }
}
