import jmpi.Comm;
import jmpi.Mpi;

/** The smallest job: every rank says who it is. */
public final class Hello {
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            System.out.println("Hello from rank " + world.rank() + " of " + world.size());
        }
    }
}
