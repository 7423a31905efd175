package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;
import jmpi.Window;
import jmpi.tests.Job;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;

/** Those that wait for the lock of a dead rank throw, and locks keep working after rank 0 has left. */
class WindowLockTest {
    static final class Losses {
        public static void main(String[] args) throws InterruptedException {
            try (Mpi mpi = Mpi.init()) {
                Comm world = mpi.world();
                int rank = world.rank();
                Comm survivors = world.split(rank == 4 ? 1 : 0, rank);
                Window healthy = survivors.allocateWindow(Type.INT, 1);
                Window held = world.allocateWindow(Type.INT, 1);
                if (rank == 4) {
                    held.lockAll();
                }
                world.agree(true);
                if (rank == 4) {
                    Thread.sleep(Duration.ofMillis(200));
                    Runtime.getRuntime().halt(9);
                }
                refused(Reason.PROCESS_FAILED, "rank 4", () -> held.lock(rank));
                held.free();
                outliveRankZero(survivors, healthy);
            }
        }

        /** Rank 3 holds lockAll from before rank 0 leaves, and must keep out a writer on each host. */
        private static void outliveRankZero(Comm comm, Window window) {
            int rank = comm.rank();
            Comm rest = comm.split(rank == 0 ? 0 : 1, rank);
            if (rank == 3) {
                window.lockAll();
            }
            comm.barrier();
            if (rank == 0) {
                window.close();
                return;
            }
            refused(Reason.UNREACHABLE, "rank 0", () -> comm.recv(Buf.of(new int[1]), 0, 0));
            if (rank == 3) {
                Request never = comm.irecv(Buf.of(new int[1]), 1, 0);
                check(never.waitFor(Duration.ofMillis(700)).isEmpty() && never.cancel(), "nothing came");
                same(window.fetchAndOpInt(0, 1, 0, Op.NO_OP) + window.fetchAndOpInt(0, 2, 0, Op.NO_OP), 0);
                window.unlockAll();
            } else {
                window.lock(rank);
                window.fetchAndOpInt(1, rank, 0, Op.SUM);
                window.unlock(rank);
            }
            rest.barrier();
            window.lockAll();
            System.out.println(window.fetchAndOpInt(0, 1, 0, Op.NO_OP) + window.fetchAndOpInt(0, 2, 0, Op.NO_OP));
            window.unlockAll();
            rest.barrier();
            window.close();
        }
    }

    @Test
    void noLossHangsALock() {
        Job job = Job.of(5, Losses.class).options("--keep-going", "-XX:TieredStopAtLevel=1");
        assertThat(UcxVersion.CONDA_FORGE
                        .onLoopback(job)
                        .env("JMPI_PRETEND_HOSTS", "a,a,b,b,c")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("2", "2", "2");
    }
}
