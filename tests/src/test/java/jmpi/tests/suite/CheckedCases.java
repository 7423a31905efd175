package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.refused;

import jmpi.CartComm;
import jmpi.Comm;
import jmpi.InterComm;
import jmpi.MpiException.Reason;
import jmpi.Op;

/** Under {@code --check}, every rank of a mismatched collective throws, whatever its form. */
final class CheckedCases extends Cases {
    private static final String MISMATCH = "the ranks' calls do not match";

    @Case
    void aNonblockingCall() {
        refused(
                Reason.RANK,
                MISMATCH,
                () -> comm.nonblocking().bcast(ints(1), rank).waitFor());
    }

    @Case
    void aCallAmongNeighbors() {
        try (CartComm ring =
                comm.createCart(new int[] {size}, new boolean[] {true}).orElseThrow()) {
            refused(Reason.STATE, MISMATCH, () -> {
                if (rank == 0) {
                    ring.neighborAllToAll(ints(1, 2), ints(0, 0));
                } else {
                    ring.neighborAllGather(ints(1), ints(0, 0));
                }
            });
        }
    }

    @Case
    void aCallBetweenGroups() {
        try (Comm half = comm.split(rank % 2, 0);
                InterComm both = half.createInter(0, comm, 1 - rank % 2, 0)) {
            refused(Reason.OPERATION, MISMATCH, () -> both.allReduce(ints(1), ints(0), rank == 0 ? Op.MAX : Op.SUM));
        }
    }
}
