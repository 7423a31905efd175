package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.io.IOException;
import java.util.List;
import jmpi.Buf;
import jmpi.Counter;
import jmpi.Request;
import jmpi.Type;

/** Long messages that their receiver must fetch, from the shared heap and by the kernel from other memory. */
final class CrossMemoryCases extends Cases {
    private static final boolean ATTACHES = Boolean.getBoolean("suite.attaches");

    private static final List<Kind> SOURCES = List.of(
            Kind.ALLOCATED,
            Kind.DIRECT_NIO,
            Kind.AUTO_ARENA,
            Kind.SHARED_ARENA,
            Kind.ARRAY,
            Kind.HEAP_NIO,
            Kind.HEAP_SEGMENT);

    private static final List<Kind> TARGETS =
            List.of(Kind.ALLOCATED, Kind.DIRECT_NIO, Kind.SHARED_ARENA, Kind.ARRAY, Kind.STRIDED);

    @Case(minRanks = 2)
    void arriveByOneCopyWhileTheirSenderComputes() throws IOException, InterruptedException {
        Signal arrived = Signal.among(comm);
        for (Kind from : SOURCES) {
            boolean isRead = ATTACHES || from == Kind.ALLOCATED;
            // The sender of a buffer that can be closed has to confirm the read.
            boolean needsSender = !isRead || from == Kind.SHARED_ARENA;
            Sample send = sample(from, Type.BYTE, Data.blank(Type.BYTE, 700_001), 3);
            for (Kind to : TARGETS) {
                byte[] data = Data.random(Type.BYTE, 700_001, to.ordinal());
                Sample recv = sample(to, Type.BYTE, Data.blank(Type.BYTE, data.length), 5);
                Buf.of(data).copyTo(send.buf);
                Counter way = isRead || to == Kind.ALLOCATED ? Counter.SINGLE_COPY_BYTES : Counter.STAGED_BYTES;
                long before = mpi.statistics().get(way);
                if (rank == 0) {
                    Request sending = comm.isend(send.buf, 1, 0);
                    if (!needsSender) {
                        arrived.await();
                    }
                    sending.waitFor();
                    if (!needsSender || !isRead) {
                        same(mpi.statistics().get(way) - before, data.length);
                    }
                } else if (rank == 1) {
                    comm.recv(recv.buf, 0, 0);
                    recv.expect(data);
                    if (!needsSender) {
                        arrived.raise();
                    }
                }
            }
        }
    }

    @Case
    void anArrayForTheRankItselfIsCopiedOnce() {
        byte[] data = Data.random(Type.BYTE, 700_001, 1);
        for (Kind to : TARGETS) {
            Sample recv = sample(to, Type.BYTE, Data.blank(Type.BYTE, data.length), 5);
            long before = mpi.statistics().get(Counter.SINGLE_COPY_BYTES);
            comm.sendRecv(Buf.of(data), rank, 0, recv.buf, rank, 0);
            recv.expect(data);
            same(mpi.statistics().get(Counter.SINGLE_COPY_BYTES) - before, data.length);
        }
    }

    /** The sender comes back at about the time when its receiver gives up waiting for it. */
    @Case(minRanks = 2)
    void arriveWholeWhoeverMovesThem() {
        for (Kind from : SOURCES) {
            Sample send = sample(from, Type.BYTE, Data.blank(Type.BYTE, 100_000), 3);
            for (Kind to : TARGETS) {
                Sample recv = sample(to, Type.BYTE, Data.blank(Type.BYTE, 100_000), 5);
                for (int turn = 0; turn < 40; turn++) {
                    byte[] data = Data.random(Type.BYTE, 100_000, turn);
                    Buf.of(data).copyTo(send.buf);
                    Request receiving = comm.irecv(recv.buf, previous, 0);
                    comm.barrier();
                    Request sending = comm.isend(send.buf, next, 0);
                    long endNs = System.nanoTime() + (turn % size == rank ? 6000L * turn : 0);
                    while (System.nanoTime() - endNs < 0) {
                        Thread.onSpinWait();
                    }
                    Request.waitAll(sending, receiving);
                    recv.expect(data);
                }
            }
        }
    }
}
