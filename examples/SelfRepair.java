import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Codec;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;

/**
 * Heat spreads round a ring, and each rank keeps a copy of its left neighbour's cells. When a rank dies, its right
 * neighbour takes those over, and the job ends with the bits of an undisturbed run.
 *
 * <pre>
 * jmpirun --keep-going -np 5 examples/SelfRepair.java 2:450 0:800      rank 2 dies at step 450, and rank 0 at step 800
 * </pre>
 *
 * <p>The job fails if two neighbours die between two checkpoints, since a part is then lost.
 */
public final class SelfRepair {
    private static final int CELLS = 5000;
    private static final int STEPS = 1000;
    private static final int STEPS_PER_CHECKPOINT = 100;

    /** Cells of the ring, from a first one on. */
    @SuppressWarnings("ArrayRecordComponent")
    record Part(int first, double[] cells) {
        int end() {
            return (first + cells.length) % CELLS;
        }
    }

    /** The ranks agree on the checksum with the rest, so it is known whoever dies afterwards. */
    private record Checkpoint(int step, Part own, Part ofLeft, long checksum) {}

    private final int worldRank;
    private final List<String> deaths;

    private SelfRepair(int worldRank, List<String> deaths) {
        this.worldRank = worldRank;
        this.deaths = deaths;
    }

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            var result = world.runWithRecovery(
                    new Checkpoint(
                            0, initial(world.rank(), world.size()), initial(neighbor(world, -1), world.size()), 0),
                    checkpoint -> checkpoint.step == STEPS,
                    new SelfRepair(world.rank(), List.of(args))::advance,
                    SelfRepair::restore);
            if (result.comm().rank() == 0) {
                System.out.printf("After %d steps the checksum is %016x%n", STEPS, result.state().checksum);
            }
        }
    }

    private static Part initial(int rank, int ranks) {
        int first = CELLS * rank / ranks;
        return new Part(
                first,
                IntStream.range(first, CELLS * (rank + 1) / ranks)
                        .mapToDouble(cell -> Math.sin(0.1 * cell))
                        .toArray());
    }

    private Checkpoint advance(Comm ring, Checkpoint last) {
        double[] cells = last.own.cells;
        for (int step = last.step; step < last.step + STEPS_PER_CHECKPOINT; step++) {
            if (deaths.contains(worldRank + ":" + step)) {
                Runtime.getRuntime().halt(1);
            }
            cells = diffuse(ring, cells);
        }
        return checkpoint(ring, last.step + STEPS_PER_CHECKPOINT, new Part(last.own.first, cells));
    }

    private static double[] diffuse(Comm ring, double[] cells) {
        int count = cells.length;
        double[] old = new double[count + 2];
        System.arraycopy(cells, 0, old, 1, count);
        Buf row = Buf.of(old);
        ring.sendRecv(row.slice(count, 1), neighbor(ring, 1), 0, row.slice(0, 1), neighbor(ring, -1), 0);
        ring.sendRecv(row.slice(1, 1), neighbor(ring, -1), 1, row.slice(count + 1, 1), neighbor(ring, 1), 1);
        double[] next = new double[count];
        Arrays.setAll(next, cell -> (old[cell] + 2 * old[cell + 1] + old[cell + 2]) / 4);
        return next;
    }

    /** A rank whose part no longer joins its left neighbour's takes over the part between them. */
    private static Checkpoint restore(Comm ring, Checkpoint last) {
        int[] end = {last.own.end()};
        ring.sendRecvReplace(Buf.of(end), neighbor(ring, 1), 2, neighbor(ring, -1), 2);
        if (end[0] == last.own.first) {
            return checkpoint(ring, last.step, last.own);
        }
        if (end[0] != last.ofLeft.first) {
            throw new IllegalStateException("two neighbours have died, and a part of the checkpoint with them");
        }
        double[] both = DoubleStream.concat(DoubleStream.of(last.ofLeft.cells), DoubleStream.of(last.own.cells))
                .toArray();
        return checkpoint(ring, last.step, new Part(last.ofLeft.first, both));
    }

    private static Checkpoint checkpoint(Comm ring, int step, Part own) {
        var parts = ring.objects(Codec.of(Part.class));
        var sending = parts.isend(own, neighbor(ring, 1), 3);
        Part ofLeft = parts.recv(neighbor(ring, -1), 3).value();
        sending.waitFor();
        long sum = 0;
        for (int cell = 0; cell < own.cells.length; cell++) {
            sum += ((own.first + cell) % CELLS + 1L) * Double.doubleToLongBits(own.cells[cell]);
        }
        return new Checkpoint(step, own, ofLeft, ring.allReduce(sum, Op.SUM));
    }

    private static int neighbor(Comm ring, int direction) {
        return Math.floorMod(ring.rank() + direction, ring.size());
    }
}
