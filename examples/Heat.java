import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.CartComm;
import jmpi.Mpi;
import jmpi.MpiFile;
import jmpi.Op;
import jmpi.PersistentRequest;
import jmpi.Type;

/**
 * Heat spreads from the left edge of a square plate. The ranks form a grid, and each holds a tile inside a frame of
 * halo cells. A column of the frame is not contiguous, so a derived type describes it.
 *
 * <p>Given a file, it writes a checkpoint there every 500 steps, and goes on from it when started again, on any number
 * of ranks. A second argument stops it after so many steps. {@code -Dside=N} sets the plate's size.
 */
public final class Heat {
    private static final int SIDE = Integer.getInteger("side", 60);
    private static final double TOLERANCE = 1e-2;
    private static final int STEPS_PER_CHECKPOINT = 500;

    private final CartComm grid;
    private final int rows;
    private final int columns;
    private final int width;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            int[] dims = CartComm.balancedDims(mpi.world().size(), 0, 0);
            try (CartComm grid = mpi.world().createCart(dims, new boolean[2]).orElseThrow()) {
                new Heat(grid)
                        .solve(
                                Stream.of(args).findFirst().map(Path::of),
                                args.length > 1 ? Integer.parseInt(args[1]) : Integer.MAX_VALUE);
            }
        }
    }

    private Heat(CartComm grid) {
        this.grid = grid;
        this.rows = (int) Blocks.even(SIDE, grid.dims()[0]).count(grid.coords()[0]);
        this.columns = (int) Blocks.even(SIDE, grid.dims()[1]).count(grid.coords()[1]);
        this.width = columns + 2;
    }

    private void solve(Optional<Path> checkpoint, int maxSteps) {
        double[][] tiles = new double[2][(rows + 2) * width];
        for (int y = 0; y < rows + 2 && grid.coords()[1] == 0; y++) {
            tiles[0][y * width] = 100;
            tiles[1][y * width] = 100;
        }
        List<PersistentRequest> exchanges = List.of(haloExchange(tiles[0]), haloExchange(tiles[1]));

        // Hosts may disagree on whether a file exists, so rank 0 decides.
        int steps = checkpoint
                .filter(path -> grid.bcast(Files.exists(path), 0))
                .map(path -> restore(path, tiles))
                .orElse(0);
        double change;
        do {
            exchanges.get(steps % 2).start().waitFor();
            change = grid.allReduce(relax(tiles[steps % 2], tiles[1 - steps % 2]), Op.MAX);
            steps++;
            if (checkpoint.isPresent() && steps % STEPS_PER_CHECKPOINT == 0) {
                save(checkpoint.get(), steps, tiles[steps % 2]);
            }
        } while (change > TOLERANCE && steps < maxSteps);

        double warmest = 0;
        for (int y = 1; y <= rows && grid.coords()[1] == grid.dims()[1] - 1; y++) {
            warmest = Math.max(warmest, tiles[steps % 2][y * width + columns]);
        }
        warmest = grid.allReduce(warmest, Op.MAX);
        if (grid.rank() == 0) {
            System.out.println((change > TOLERANCE ? "Stopped" : "Settled") + " after " + steps
                    + " steps; the far edge reaches " + warmest);
        }
    }

    /** The file holds the number of steps, and then the whole plate row by row. */
    private void save(Path path, int steps, double[] tile) {
        grid.replaceFile(path, file -> {
            if (grid.rank() == 0) {
                file.write(Buf.of(new long[] {steps}));
            }
            file.setView(Long.BYTES, Type.DOUBLE, placeInPlate());
            file.writeAll(interior(tile));
        });
    }

    private int restore(Path path, double[][] tiles) {
        try (MpiFile file = grid.open(path)) {
            long bytes = Long.BYTES + (long) SIDE * SIDE * Double.BYTES;
            if (file.size() != bytes) {
                throw new IllegalArgumentException(
                        path + " has " + file.size() + " bytes, but a checkpoint of side " + SIDE + " has " + bytes);
            }
            long[] steps = new long[1];
            file.readAll(Buf.of(steps));
            file.setView(Long.BYTES, Type.DOUBLE, placeInPlate());
            file.readAll(interior(tiles[(int) steps[0] % 2]));
            return (int) steps[0];
        }
    }

    private Type placeInPlate() {
        long[] corner = {
            Blocks.even(SIDE, grid.dims()[0]).offset(grid.coords()[0]),
            Blocks.even(SIDE, grid.dims()[1]).offset(grid.coords()[1])
        };
        return Type.DOUBLE
                .subarray(new long[] {SIDE, SIDE}, new long[] {rows, columns}, corner)
                .commit();
    }

    private Buf interior(double[] tile) {
        return Buf.of(tile).as(Type.DOUBLE.vector(rows, columns, width).commit(), width + 1, 1);
    }

    /** The neighbours come in the order up, down, left, right. */
    private PersistentRequest haloExchange(double[] tile) {
        Buf cells = Buf.of(tile);
        Type column = Type.DOUBLE.vector(rows, 1, width).commit();
        List<Buf> edges = List.of(
                cells.slice(width + 1, columns),
                cells.slice((long) rows * width + 1, columns),
                cells.as(column, width + 1, 1),
                cells.as(column, width + columns, 1));
        List<Buf> halos = List.of(
                cells.slice(1, columns),
                cells.slice((rows + 1L) * width + 1, columns),
                cells.as(column, width, 1),
                cells.as(column, width + columns + 1, 1));
        return grid.persistent().neighborAllToAllw(edges, halos);
    }

    /** Averages each cell's neighbours into {@code next} and returns the largest change. */
    private double relax(double[] tile, double[] next) {
        double change = 0;
        for (int y = 1; y <= rows; y++) {
            for (int at = y * width + 1; at <= y * width + columns; at++) {
                next[at] = (tile[at - width] + tile[at + width] + tile[at - 1] + tile[at + 1]) / 4;
                change = Math.max(change, Math.abs(next[at] - tile[at]));
            }
        }
        return change;
    }
}
