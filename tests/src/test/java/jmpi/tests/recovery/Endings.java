package jmpi.tests.recovery;

import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;

/** Rank 1 ends as the first argument says, and the others, having noticed, as the second does. */
public final class Endings {
    public static void main(String[] args) {
        if (args[0].equals("early") && "1".equals(System.getenv("PMI_RANK"))) {
            System.exit(7);
        }
        String ending;
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            ending = args[world.rank() == 1 ? 0 : 1];
            if (world.rank() != 1) {
                try {
                    world.recv(Buf.of(new int[1]), 1, 0);
                } catch (MpiException e) {
                    System.out.println(e.reason() + " " + e.worldRanks());
                }
            }
            switch (ending) {
                case "halt" -> Runtime.getRuntime().halt(5);
                case "abort" -> mpi.abort(6, "as asked");
                default -> {}
            }
        }
        System.exit(ending.equals("fail") ? 3 : 0);
    }
}
