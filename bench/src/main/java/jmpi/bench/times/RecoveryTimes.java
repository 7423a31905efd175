package jmpi.bench.times;

import java.util.Locale;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;

/**
 * Rank 0 kills the last rank while the others wait for it, until two are left. Each line gives the milliseconds from
 * the signal until the slowest survivor has heard of the death, and until it has a shrunken communicator. All ranks
 * must be on one host, whose clock they share.
 */
public final class RecoveryTimes {
    private static final long SETTLING_MS = 300;

    private RecoveryTimes() {}

    public static void main(String[] args) throws InterruptedException {
        try (Mpi mpi = Mpi.init()) {
            Comm comm = mpi.world();
            while (comm.size() > 2) {
                comm = loseLastRank(comm);
            }
        }
    }

    private static Comm loseLastRank(Comm comm) throws InterruptedException {
        int victim = comm.size() - 1;
        ProcessHandle process = ProcessHandle.of(
                        comm.bcast(ProcessHandle.current().pid(), victim))
                .orElseThrow();
        long killedNs = 0;
        if (comm.rank() == 0) {
            Thread.sleep(SETTLING_MS);
            killedNs = System.nanoTime();
            process.destroyForcibly();
        }
        try {
            comm.recv(Buf.of(new int[1]), comm.rank() == victim ? 0 : victim, 0);
            throw new IllegalStateException("nobody sends this message");
        } catch (MpiException e) {
            long heardNs = System.nanoTime();
            comm.revoke();
            Comm survivors = comm.shrink();
            long shrunkNs = System.nanoTime();
            killedNs = survivors.bcast(killedNs, 0);
            double heardMs = survivors.allReduce(heardNs - killedNs, Op.MAX) / 1e6;
            double shrunkMs = survivors.allReduce(shrunkNs - killedNs, Op.MAX) / 1e6;
            if (survivors.rank() == 0) {
                System.out.printf(
                        Locale.ROOT, "%d ranks: heard %.2f ms, shrunk %.2f ms%n", comm.size(), heardMs, shrunkMs);
            }
            return survivors;
        }
    }
}
