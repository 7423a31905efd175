import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.InterComm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;

/**
 * Heat spreads round a ring, and each rank keeps a checkpoint of its part in its right neighbour's memory. When ranks
 * die, the survivors spawn new ones, go back to the checkpoint, and end with the bits of an undisturbed run.
 *
 * <pre>
 * jmpirun --keep-going -np 5 examples/SelfRepair.java 2:450 0:800      rank 2 dies at step 450, and rank 0 at step 800
 * </pre>
 *
 * <p>The job fails if two neighbours die between two checkpoints, or a rank dies during a repair.
 */
public final class SelfRepair {
    private static final int CELLS = 1000;
    private static final int STEPS = 1000;
    private static final int STEPS_PER_CHECKPOINT = 100;

    private final List<String> deaths;
    private Comm ring;

    /** The last checkpoint: its step, this rank's cells between two halo cells, and those of its left neighbour. */
    private int savedStep;

    private double[] saved = new double[CELLS + 2];
    private double[] savedOfLeft = new double[CELLS + 2];

    private SelfRepair(Comm ring, List<String> deaths) {
        this.ring = ring;
        this.deaths = deaths;
    }

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            SelfRepair solver;
            if (mpi.parent().isPresent()) {
                // A replacement's arguments are the places that were lost.
                int[] lost = Stream.of(args).mapToInt(Integer::parseInt).toArray();
                solver =
                        new SelfRepair(join(mpi.parent().get(), lost[mpi.world().rank()]), List.of());
                solver.restore(lost);
            } else {
                solver = new SelfRepair(mpi.world(), List.of(args));
                solver.saved = initial(mpi.world().rank());
                solver.savedOfLeft = initial(solver.neighbor(-1));
            }
            solver.solve();
        }
    }

    private static double[] initial(int rank) {
        return IntStream.range(0, CELLS + 2)
                .mapToDouble(cell -> Math.sin(0.1 * (rank * CELLS + cell)))
                .toArray();
    }

    private void solve() {
        long checksum = 0;
        while (savedStep < STEPS) {
            double[] cells = saved.clone();
            double[] ofLeft = new double[cells.length];
            boolean hasWorked = true;
            try {
                for (int step = savedStep; step < savedStep + STEPS_PER_CHECKPOINT; step++) {
                    cells = advance(cells, step);
                }
                ring.sendRecv(Buf.of(cells), neighbor(1), 0, Buf.of(ofLeft), neighbor(-1), 0);
                checksum = ring.allReduce((ring.rank() + 1L) * Arrays.hashCode(cells), Op.SUM);
            } catch (MpiException e) {
                if (e.reason() != MpiException.Reason.PROCESS_FAILED && e.reason() != MpiException.Reason.REVOKED) {
                    throw e;
                }
                // Other ranks may be waiting for this one, and not for the dead.
                ring.revoke();
                hasWorked = false;
            }
            if (ring.agree(hasWorked)) {
                savedStep += STEPS_PER_CHECKPOINT;
                saved = cells;
                savedOfLeft = ofLeft;
            } else {
                repair();
            }
        }
        if (ring.rank() == 0) {
            System.out.printf("After %d steps the checksum is %016x%n", STEPS, checksum);
        }
    }

    private double[] advance(double[] cells, int step) {
        if (deaths.contains(ring.rank() + ":" + step)) {
            Runtime.getRuntime().halt(1);
        }
        ring.sendRecv(
                Buf.of(cells).slice(CELLS, 1), neighbor(1), 0, Buf.of(cells).slice(0, 1), neighbor(-1), 0);
        ring.sendRecv(Buf.of(cells).slice(1, 1), neighbor(-1), 1, Buf.of(cells).slice(CELLS + 1, 1), neighbor(1), 1);
        double[] next = new double[cells.length];
        for (int cell = 1; cell <= CELLS; cell++) {
            next[cell] = (cells[cell - 1] + 2 * cells[cell] + cells[cell + 1]) / 4;
        }
        return next;
    }

    private void repair() {
        int[] lost;
        try (Comm old = ring;
                Comm survivors = old.shrink()) {
            int[] ranks = IntStream.range(0, old.size()).toArray();
            int[] ranksNow = old.group().translate(ranks, survivors.group());
            lost = IntStream.of(ranks)
                    .filter(rank -> ranksNow[rank] == Comm.UNDEFINED)
                    .toArray();
            String[] args = IntStream.of(lost).mapToObj(Integer::toString).toArray(String[]::new);
            ring = join(survivors.spawn(lost.length, SelfRepair.class, args), old.rank());
        }
        restore(lost);
    }

    /** Makes one ring of the survivors and their replacements, each at its old place. */
    private static Comm join(InterComm between, int place) {
        try (between;
                Comm all = between.merge(false)) {
            return all.split(0, place);
        }
    }

    /** Each replacement gets its own cells from its right neighbour, and its left neighbour's from that one. */
    private void restore(int[] lost) {
        List<Integer> places = IntStream.of(lost).boxed().toList();
        savedStep = ring.allReduce(savedStep, Op.MAX);
        if (places.contains(ring.rank()) && places.contains(neighbor(1))) {
            throw new IllegalStateException("the checkpoint of rank " + ring.rank() + " died with its neighbour");
        } else if (places.contains(ring.rank())) {
            ring.recv(Buf.of(saved), neighbor(1), 2);
        } else if (places.contains(neighbor(-1))) {
            ring.send(Buf.of(savedOfLeft), neighbor(-1), 2);
        }
        ring.sendRecv(Buf.of(saved), neighbor(1), 0, Buf.of(savedOfLeft), neighbor(-1), 0);
    }

    private int neighbor(int direction) {
        return Math.floorMod(ring.rank() + direction, ring.size());
    }
}
