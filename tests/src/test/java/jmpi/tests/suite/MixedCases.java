package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException.Reason;
import jmpi.Op;

/** For a job in which rank 1 shares rank 0's host and ranks 2 and 3 do not. */
final class MixedCases extends Cases {
    private static final String NETWORK = System.getProperty("suite.network", "tcp");

    @Case
    void bothTransportsAreNamed() {
        List<String> transports = mpi.statistics().transports();
        check(
                transports.size() == 2
                        && transports.getFirst().equals("shm")
                        && transports.getLast().startsWith(NETWORK),
                transports + " is shm and " + NETWORK);
    }

    @Case
    void anySourceGetsEachRacingMessageOnceAndInOrder() {
        int messages = 3000;
        int[] data = new int[20_000];
        if (rank != 0) {
            for (int i = 0; i < messages; i++) {
                data[0] = i;
                comm.send(Buf.of(data).slice(0, i % 50 == 0 ? data.length : 1), 0, 0);
            }
            return;
        }
        int[] expected = new int[size];
        for (int i = 0; i < messages * (size - 1); i++) {
            int source = comm.recv(Buf.of(data), Comm.ANY_SOURCE, 0).source();
            same(data[0], expected[source]++);
        }
        same(comm.iprobe(Comm.ANY_SOURCE, 0), Optional.empty());
    }

    /** Rank 3 is number 1 on its host, which is not a number that the user knows. */
    @Case
    void errorsWithinAHostNameTheCommunicatorsRanks() {
        Buf all = Buf.of(new int[size]);
        BiConsumer<Comm, Buf> gather = (doomed, mine) -> doomed.gather(mine, rank == 2 ? all : null, 2);
        rankTwoRefuses(comm.dup(), Reason.COUNT, ints(1, 1), gather);
        rankTwoRefuses(comm.dup(), Reason.TYPE, Buf.of(new float[1]), gather);
        // A reduction flows to the first rank, so nobody waits for rank 2 once it comes first.
        Comm twoFirst = comm.split(0, rank == 2 ? -1 : rank);
        rankTwoRefuses(twoFirst, Reason.COUNT, ints(1, 1), (doomed, mine) -> doomed.reduce(mine, Op.SUM, 0));
    }

    private void rankTwoRefuses(Comm doomed, Reason reason, Buf ofRankThree, BiConsumer<Comm, Buf> call) {
        try (doomed) {
            if (rank == 2) {
                refused(reason, "rank 3 ", () -> call.accept(doomed, ints(1)));
            } else {
                call.accept(doomed, rank == 3 ? ofRankThree : ints(1));
            }
            comm.barrier();
        }
    }

    /** A sleep that nothing ends lasts 200 ms, so without wake-ups these rounds would pass the job's deadline. */
    @Case
    void eitherTransportWakesASleepingRank() throws InterruptedException {
        for (int round = 0; round < 1500; round++) {
            int sender = 1 + round % 2;
            if (rank == 0) {
                comm.send(ints(), sender, 0);
                same(comm.recv(ints(), Comm.ANY_SOURCE, 0).source(), sender);
            } else if (rank == sender) {
                comm.recv(ints(), 0, 0);
                Thread.sleep(1);
                comm.send(ints(), 0, 0);
            }
        }
    }
}
