package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Type;

/** A job of two ranks, in which rank 1 leaves while rank 0 still needs it. */
final class EarlyLeaver {
    static final String DONE = "every hopeless call was refused";

    private EarlyLeaver() {}

    public static void main(String[] args) {
        run(Mpi.init(), args);
    }

    static void run(Mpi mpi, String[] args) {
        Comm world = mpi.world();
        int[] value = {0};
        Buf buffer = Buf.of(value);
        SharedBuf shared = mpi.allocate(Type.INT, 1);
        shared.asIntBuffer().put(0, 7);
        if (world.rank() == 1) {
            world.send(shared, 0, 0);
        } else {
            String exited = "rank 1, which has exited";
            refused(Reason.UNREACHABLE, exited, () -> world.recv(buffer, 1, 1));
            refused(Reason.UNREACHABLE, exited, () -> world.probe(1, 1));
            refused(Reason.UNREACHABLE, exited, () -> world.ssend(buffer, 1, 1));
            refused(Reason.UNREACHABLE, exited, () -> world.recv(buffer, Comm.ANY_SOURCE, 1));
            refused(Reason.UNREACHABLE, "this rank itself", () -> world.recv(buffer, 0, 1));
            pollsThrowAsWaitsDo(world.irecv(buffer, 1, 1));
            world.recv(buffer, 1, 0);
            same(value[0], 7);
            refused(Reason.UNREACHABLE, exited, world::barrier);
        }
        Request request = mpi.self().irecv(buffer, Comm.NULL_RANK, 0);
        mpi.close();
        mpi.close();
        for (Runnable call : List.<Runnable>of(
                world::barrier,
                world::dup,
                request::waitFor,
                () -> world.send(buffer, 0, 0),
                () -> mpi.allocate(Type.INT, 1))) {
            refused(Reason.STATE, "Mpi is closed", call);
        }
        same(shared.asIntBuffer().get(0), 7);
        System.out.println(DONE);
    }

    private static void pollsThrowAsWaitsDo(Request hopeless) {
        refused(Reason.UNREACHABLE, "rank 1", () -> hopeless.waitFor(Duration.ofDays(1)));
        try {
            while (hopeless.test().isEmpty()) {
                Thread.yield();
            }
            throw new AssertionError("the receive completed");
        } catch (MpiException e) {
            same(e.worldRanks(), List.of(1));
            same(e.request(), Optional.of(hopeless));
        }
        hopeless.cancel();
    }
}
