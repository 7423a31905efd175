import java.util.Arrays;
import java.util.Locale;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.nativempi.NativeComm;
import jmpi.nativempi.NativeMpi;

/**
 * An ocean in Java, coupled to the atmosphere of {@code coupled.py}, which is the job's last rank. The ocean's ranks
 * talk among themselves through jmpi, and with Python through the C MPI.
 */
public final class Coupled {
    private static final int OCEAN = 0;
    private static final int STEPS = 50;
    private static final int CELLS = 100;

    private Coupled() {}

    public static void main(String[] args) {
        try (NativeMpi c = NativeMpi.init()) {
            NativeComm all = c.world();
            try (NativeComm ocean = all.split(OCEAN, all.rank());
                    Mpi mpi = ocean.join()) {
                simulate(mpi.world(), all, all.size() - 1);
            }
        }
    }

    private static void simulate(Comm ocean, NativeComm all, int atmosphere) {
        double[] water = new double[CELLS];
        Arrays.fill(water, 10 + ocean.rank());
        double[] mean = new double[1];
        double[] air = new double[1];
        for (int step = 0; step < STEPS; step++) {
            mean[0] = ocean.allReduce(Arrays.stream(water).sum(), Op.SUM) / CELLS / ocean.size();
            if (ocean.rank() == 0) {
                all.send(Buf.of(mean), atmosphere, step);
            }
            all.bcast(Buf.of(air), atmosphere);
            Arrays.setAll(water, cell -> water[cell] + 0.1 * (air[0] - water[cell]));
        }
        if (ocean.rank() == 0) {
            System.out.printf(Locale.ROOT, "The ocean is at %.3f and the air at %.3f%n", mean[0], air[0]);
        }
    }
}
