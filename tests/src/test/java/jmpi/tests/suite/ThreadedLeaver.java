package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import jmpi.Attribute;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.Status;
import jmpi.ThreadLevel;
import jmpi.Window;

/** Rank 1 leaves with a buffered and a released send under way, while rank 0's threads wait for more than will come. */
final class ThreadedLeaver {
    static final String DONE = "every wait ended";

    private ThreadedLeaver() {}

    public static void main(String[] args) {
        run(Mpi.init(ThreadLevel.MULTIPLE), args);
    }

    static void run(Mpi mpi, String[] args) {
        Comm world = mpi.world();
        int[] data = new int[500_000];
        Comm doomed = world.dup();
        Window window = world.createWindow(Buf.of(new int[1]));
        if (world.rank() == 1) {
            data[data.length - 1] = 7;
            world.bsend(Buf.of(data), 0, 0);
            world.isendRecv(Buf.of(data), 0, 1, Buf.of(new int[1]), 0, 1).release();
            mpi.close();
            return;
        }
        Thread forEver = Thread.startVirtualThread(() -> refused(Reason.STATE, "closed", () -> world.probe(0, 9)));
        Thread inVain = Thread.startVirtualThread(() ->
                refused(Reason.UNREACHABLE, "world rank 1", () -> world.recv(Buf.of(new int[1]), 1, 9)));
        for (int tag = 0; tag < 2; tag++) {
            Arrays.fill(data, 0);
            world.recv(Buf.of(data), 1, tag);
            same(data[data.length - 1], 7);
        }
        ThreadCases.join(inVain);
        refused(Reason.UNREACHABLE, "world rank 1", doomed::barrier);
        refused(Reason.UNREACHABLE, "world rank 1", () -> {
            window.lock(1);
            window.fetchAndOpInt(1, 1, 0, Op.SUM);
        });
        mpi.self()
                .setAttribute(
                        Attribute.create((_, _) -> Optional.empty(), (_, value) -> System.out.println(value)), DONE);
        Request last = world.irecv(Buf.of(data), 0, 2);
        CompletableFuture<Status> future = last.toFuture();
        world.send(Buf.of(new int[1]), 0, 2);
        last.waitFor();
        mpi.close();
        same(future.join(), 0, 2, 1);
        ThreadCases.join(forEver);
    }
}
