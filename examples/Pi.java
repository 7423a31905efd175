import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;

/** Integrates 4 / (1 + x * x) from 0 to 1, each rank taking every size-th strip. */
public final class Pi {
    private static final int STRIPS = 10_000_000;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            double area = 0;
            for (int strip = world.rank(); strip < STRIPS; strip += world.size()) {
                double x = (strip + 0.5) / STRIPS;
                area += 4 / (1 + x * x);
            }
            double pi = world.allReduce(area, Op.SUM) / STRIPS;
            if (world.rank() == 0) {
                System.out.println("pi is about " + pi);
            }
        }
    }
}
