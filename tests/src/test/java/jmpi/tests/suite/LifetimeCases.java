package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemorySegment;
import java.util.List;
import jmpi.Buf;
import jmpi.MpiException.Reason;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Type;

/** Buffers that are freed, collected or replaced around a transfer. */
final class LifetimeCases extends Cases {
    private static final int BYTES = 1 << 20;

    @Case
    void newBufferAtAnOldAddressSendsItsOwnBytes() {
        for (Kind kind : List.of(Kind.ALLOCATED, Kind.CONFINED_ARENA)) {
            for (int turn = 0; turn < 10; turn++) {
                byte[] data = Data.random(Type.BYTE, BYTES, turn);
                Sample recv = sample(kind, Type.BYTE, Data.blank(Type.BYTE, BYTES));
                comm.sendRecv(sample(kind, Type.BYTE, data).buf, next, 0, recv.buf, previous, 0);
                recv.expect(data);
                closeSamples();
            }
        }
    }

    @Case
    void allocationIsZeroedEvenWhenReused() {
        for (int bytes : new int[] {1, 5000, BYTES}) {
            sample(Kind.ALLOCATED, Type.BYTE, Data.blank(Type.BYTE, bytes)).close();
            try (SharedBuf fresh = mpi.allocate(Type.BYTE, bytes)) {
                same(fresh.segment().mismatch(MemorySegment.ofArray(new byte[bytes])), -1);
            }
        }
    }

    @Case
    void collectorLeavesABufferInFlightAlone() {
        List<Kind> kinds = List.of(Kind.ARRAY, Kind.DIRECT_NIO, Kind.AUTO_ARENA, Kind.ALLOCATED, Kind.ALLOCATED_NIO);
        byte[] data = Data.random(Type.BYTE, BYTES, 0);
        for (Kind kind : kinds) {
            comm.isend(new Sample(mpi, kind, Type.BYTE, data, 0).buf, next, 0);
        }
        System.gc();
        List<Sample> overwriters = kinds.stream()
                .map(kind -> sample(kind, Type.BYTE, Data.blank(Type.BYTE, BYTES)))
                .toList();
        comm.barrier();
        for (Sample recv : overwriters) {
            comm.recv(recv.buf, previous, 0);
            recv.expect(data);
        }
    }

    @Case
    void closingAnAllocationWaitsForItsSend() {
        byte[] data = Data.random(Type.BYTE, BYTES, 0);
        Request send = comm.isend(sample(Kind.ALLOCATED, Type.BYTE, data).buf, next, 0);
        closeSamples();
        Sample recv = sample(Kind.ALLOCATED, Type.BYTE, Data.blank(Type.BYTE, BYTES));
        comm.barrier();
        comm.recv(recv.buf, previous, 0);
        send.waitFor();
        recv.expect(data);
    }

    @Case
    void arenaClosedUnderASend() {
        for (Kind kind : List.of(Kind.CONFINED_ARENA, Kind.SHARED_ARENA)) {
            for (Kind to : Kind.MAIN) {
                Request send = comm.isend(sample(kind, Type.BYTE, new byte[BYTES]).buf, next, 0);
                closeSamples();
                comm.barrier();
                Buf recv = sample(to, Type.BYTE, new byte[BYTES]).buf;
                refused(Reason.BUFFER, "closed", () -> comm.recv(recv, previous, 0));
                refused(Reason.BUFFER, "closed", send::waitFor);
            }
        }
    }

    @Case
    void arenaClosedUnderAReceive() {
        for (Kind kind : List.of(Kind.CONFINED_ARENA, Kind.SHARED_ARENA)) {
            for (Kind from : Kind.MAIN) {
                for (int bytes : new int[] {8, BYTES}) {
                    Request receive = comm.irecv(sample(kind, Type.BYTE, new byte[bytes]).buf, previous, 0);
                    closeSamples();
                    comm.barrier();
                    comm.send(sample(from, Type.BYTE, new byte[bytes]).buf, next, 0);
                    refused(Reason.BUFFER, "closed", receive::waitFor);
                }
            }
        }
    }
}
