package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Op;
import jmpi.PersistentRequest;
import jmpi.Request;
import jmpi.Type;
import jmpi.grid.GhostExchange;
import jmpi.grid.Grid;

/** Once the pools have grown, calls allocate nothing but the requests and statuses that they return. */
final class GarbageCases extends Cases {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int CALLS = 2000;
    /** Pools grow in these. */
    private static final int UNCOUNTED_ROUNDS = 2;

    /** Half the smallest object. A pool may still grow now and then, but no call can be making anything. */
    private static final int MAX_BYTES_PER_CALL = 8;

    /**
     * A round's costliest calls are not counted. The JVM makes classes for a native function at its first use and again
     * once it is hot, and a rank reaches yielding, sleeping and waking by chance, in any round.
     */
    private static final int LINKING_CALLS = 10;

    @Case(minRanks = 2, maxRanks = 2)
    void blockingCallsMakeNoGarbage() {
        measure("barrier", comm::barrier);
        measure("scalar allReduce", () -> comm.allReduce(1.0, Op.SUM));
        for (Kind kind : List.of(Kind.ARRAY, Kind.DIRECT_NIO, Kind.ALLOCATED)) {
            for (int count : new int[] {2, 512, 20_000}) {
                Buf send = sample(kind, Type.FLOAT, new byte[count * Float.BYTES]).buf;
                Buf recv = sample(kind, Type.FLOAT, new byte[count * Float.BYTES]).buf;
                String of = " of " + kind + " " + send;
                measure("send and recv" + of, () -> pingPong(send, recv));
                measure("sendRecv" + of, () -> comm.sendRecv(send, next, 0, recv, previous, 0));
                runAhead(send, recv);
                measure("bcast" + of, () -> comm.bcast(recv, 0));
                measure("allReduce" + of, () -> comm.allReduce(send, recv, Op.SUM));
                measure("allToAll" + of, () -> comm.allToAll(send, recv));
            }
        }
    }

    @Case(minRanks = 2, maxRanks = 2)
    void persistentLoopsMakeNoGarbage() {
        for (Kind kind : List.of(Kind.ARRAY, Kind.DIRECT_NIO, Kind.ALLOCATED)) {
            for (int count : new int[] {2, 20_000}) {
                Buf[] buffers = IntStream.range(0, 4)
                        .mapToObj(_ -> sample(kind, Type.FLOAT, new byte[count * Float.BYTES]).buf)
                        .toArray(Buf[]::new);
                PersistentRequest[] array = {
                    comm.recvInit(buffers[0], previous, 0),
                    comm.sendInit(buffers[1], next, 0),
                    comm.persistent().allReduce(buffers[2], buffers[3], Op.SUM)
                };
                List<PersistentRequest> list = List.of(array);
                String of = " of " + kind + " " + buffers[0];
                measure("an array of requests" + of, () -> {
                    PersistentRequest.startAll(array);
                    Request.waitAll(array);
                });
                measure("a list of requests" + of, () -> {
                    PersistentRequest.startAll(list);
                    Request.waitAll(list);
                });
                measure("one request" + of, () -> array[2].start().waitFor());
            }
        }
    }

    @Case(minRanks = 2, maxRanks = 2)
    void nonblockingCallsMakeOnlyWhatTheyReturn() {
        // Two requests, the receive's status, and the list of statuses with its array.
        long resultBytes = 2 * 32 + 40 + 24 + 16;
        for (Kind kind : List.of(Kind.ARRAY, Kind.DIRECT_NIO, Kind.ALLOCATED)) {
            for (int count : new int[] {2, 20_000}) {
                Buf send = sample(kind, Type.FLOAT, new byte[count * Float.BYTES]).buf;
                Buf recv = sample(kind, Type.FLOAT, new byte[count * Float.BYTES]).buf;
                Request[] requests = new Request[2];
                measure("isend, irecv and waitAll of " + kind + " " + send, resultBytes, () -> {
                    requests[0] = comm.irecv(recv, previous, 0);
                    requests[1] = comm.isend(send, next, 0);
                    Request.waitAll(requests);
                });
            }
        }
    }

    @Case(minRanks = 2, maxRanks = 2)
    void ghostExchangesMakeNoGarbage() {
        Grid grid = Grid.of(comm, 40, 40, 40).periodic(true).ghosts(1);
        GhostExchange exchange = GhostExchange.of(grid.doubles(), grid.bytes());
        measure("an exchange", exchange::exchange);
        measure("its reverse", exchange::addToOwners);
    }

    private void pingPong(Buf send, Buf recv) {
        if (rank == 0) {
            comm.send(send, 1, 0);
        }
        comm.recv(recv, previous, Comm.ANY_TAG);
        if (rank == 1) {
            comm.send(send, 0, 0);
        }
    }

    /** A root gets ahead by chance, up to a whole round, so the store of early messages is first grown that far. */
    private void runAhead(Buf send, Buf recv) {
        if (rank == 0) {
            List<Request> sends = IntStream.range(0, CALLS)
                    .mapToObj(tag -> comm.isend(send, 1, tag))
                    .toList();
            comm.send(ints(0), 1, CALLS);
            Request.waitAll(sends);
        } else {
            receiveInt(comm, 0, CALLS);
            for (int i = 0; i < CALLS; i++) {
                comm.recv(recv, 0, i);
            }
        }
    }

    private void measure(String what, Runnable call) {
        measure(what, 0, call);
    }

    private void measure(String what, long resultBytes, Runnable call) {
        for (int round = 0; round < UNCOUNTED_ROUNDS; round++) {
            var _ = allocatedBy(call);
        }
        long bytes = allocatedBy(call);
        check(
                bytes < CALLS * (resultBytes + MAX_BYTES_PER_CALL),
                what + " makes no garbage; " + CALLS + " calls made " + bytes + " bytes");
    }

    private static long allocatedBy(Runnable call) {
        long[] bytes = new long[CALLS];
        for (int i = 0; i < CALLS; i++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            call.run();
            bytes[i] = THREADS.getCurrentThreadAllocatedBytes() - before;
        }
        return LongStream.of(bytes).sorted().limit(CALLS - LINKING_CALLS).sum();
    }
}
