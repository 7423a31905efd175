package jmpi.tests.suite;

import java.io.IOException;
import java.util.Optional;
import jmpi.Buf;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.nativempi.NativeMpi;
import jmpi.nativempi.library.MpiLibrary;

/** Starts and ends jmpi and a C MPI in the order of its arguments, and then closes what is open. */
final class StartOrder {
    private StartOrder() {}

    public static void main(String[] args) throws IOException {
        NativeMpi c = null;
        Mpi mpi = null;
        MpiLibrary raw = null;
        for (String step : args) {
            switch (step) {
                case "c" -> c = NativeMpi.init();
                case "jmpi" -> mpi = Mpi.init();
                case "MPI_Init" -> {
                    raw = MpiLibrary.load(Optional.ofNullable(System.getProperty("library")));
                    raw.call("MPI_Init", 0, 0);
                }
                case "MPI_Finalize" -> raw.call("MPI_Finalize");
                case "close" -> mpi.close();
                case "handle" -> c.handle(mpi.world());
                case "unclosed" -> c.handle(mpi.world().dup());
                case "leaver" -> EarlyLeaver.run(Mpi.init(), args);
                case "transports" -> System.out.println(mpi.statistics().transports());
                case "sizes" -> {
                    int[] ofC = {1};
                    c.world().allReduce(Buf.of(ofC), Op.SUM);
                    System.out.println(mpi.world().allReduce(1, Op.SUM) + " and " + ofC[0]);
                }
                default -> throwOnRankOne(c);
            }
        }
        try (NativeMpi _ = c;
                Mpi _ = mpi) {
            System.out.flush();
        }
    }

    private static void throwOnRankOne(NativeMpi c) {
        try (c) {
            if (c.world().rank() == 1) {
                throw new IllegalStateException("broken");
            }
            c.world().barrier();
        }
    }
}
