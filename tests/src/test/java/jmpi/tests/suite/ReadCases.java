package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmpi.Buf;
import jmpi.Counter;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Type;

/** For a network that reads without the sender's help, under a budget of 8 MiB. */
final class ReadCases extends Cases {
    private static final int MIB = 1 << 20;

    @Case
    void aLongMessageArrivesWhileItsSenderMakesNoCall() throws Exception {
        for (Kind kind : List.of(Kind.ALLOCATED, Kind.ARRAY, Kind.HEAP_NIO, Kind.HEAP_SEGMENT)) {
            arrivesUnattended(kind);
        }
    }

    @Case
    void tenThousandUnmatchedSendsLeaveTheBudgetUsable() throws Exception {
        int sends = 10_000;
        int bytes = 12 << 10;
        if (rank == 0) {
            try (SharedBuf all = mpi.allocate(Type.BYTE, (long) sends * bytes)) {
                List<Request> requests = new ArrayList<>();
                for (int i = 0; i < sends; i++) {
                    all.segment().set(JAVA_INT, (long) i * bytes, i);
                    requests.add(comm.isend(all.slice((long) i * bytes, bytes), 1, 1));
                }
                long before = mpi.statistics().get(Counter.ZERO_COPY_BYTES);
                comm.send(sample(Kind.ALLOCATED, Type.BYTE, Data.random(Type.BYTE, 4 * MIB, 2)).buf, 1, 2);
                same(mpi.statistics().get(Counter.ZERO_COPY_BYTES) - before, 4 * MIB);
                Request.waitAll(requests);
            }
        } else if (rank == 1) {
            Sample last = sample(Kind.ALLOCATED, Type.BYTE, new byte[4 * MIB]);
            comm.recv(last.buf, 0, 2);
            last.expect(Data.random(Type.BYTE, 4 * MIB, 2));
            try (SharedBuf one = mpi.allocate(Type.BYTE, bytes)) {
                for (int i = 0; i < sends; i++) {
                    comm.recv(one, 0, 1);
                    same(one.segment().get(JAVA_INT, 0), i);
                }
            }
        }
        arrivesUnattended(Kind.ALLOCATED);
    }

    @Case
    void aBufferLargerThanTheBudgetIsNotCopied() {
        byte[] data = Data.random(Type.BYTE, 20 * MIB, 3);
        if (rank == 0) {
            long before = mpi.statistics().get(Counter.ZERO_COPY_BYTES);
            comm.send(sample(Kind.ALLOCATED, Type.BYTE, data).buf, 1, 0);
            same(mpi.statistics().get(Counter.ZERO_COPY_BYTES) - before, data.length);
        } else if (rank == 1) {
            try (SharedBuf in = mpi.allocate(Type.BYTE, data.length)) {
                comm.recv(in, 0, 0);
                same(in.segment().mismatch(MemorySegment.ofArray(data)), -1);
            }
        }
    }

    @Case
    void anArrayLargerThanTheBudgetIsNotCopied() {
        byte[] data = Data.random(Type.BYTE, 20 * MIB, 3);
        byte[] in = new byte[data.length];
        long before = mpi.statistics().get(Counter.ZERO_COPY_BYTES);
        comm.sendRecv(Buf.of(data), next, 0, Buf.of(in), previous, 0);
        same(mpi.statistics().get(Counter.ZERO_COPY_BYTES) - before, data.length);
        same(Arrays.mismatch(in, data), -1);
    }

    private void arrivesUnattended(Kind kind) throws Exception {
        Signal arrived = Signal.among(comm);
        byte[] data = Data.random(Type.BYTE, MIB, 1);
        if (rank == 0) {
            Request send = comm.isend(sample(kind, Type.BYTE, data).buf, 1, 0);
            arrived.await();
            send.waitFor();
        } else if (rank == 1) {
            Sample in = sample(kind, Type.BYTE, new byte[MIB]);
            comm.recv(in.buf, 0, 0);
            arrived.raise();
            in.expect(data);
        }
    }
}
