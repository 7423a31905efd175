package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.util.List;
import jmpi.Counter;
import jmpi.Type;

/** Long messages between native buffers outside the shared heap, with and without the kernel's help. */
final class CrossMemoryCases extends Cases {
    private static final List<Kind> NATIVE = List.of(Kind.DIRECT_NIO, Kind.AUTO_ARENA, Kind.SHARED_ARENA);

    @Case(minRanks = 2)
    void areCountedAsWhatTheyWere() {
        Counter expected = Boolean.getBoolean("suite.attaches") ? Counter.SINGLE_COPY_BYTES : Counter.STAGED_BYTES;
        byte[] data = Data.random(Type.BYTE, 700_001, 1);
        for (Kind from : NATIVE) {
            for (Kind to : NATIVE) {
                Sample send = sample(from, Type.BYTE, data, 3);
                Sample recv = sample(to, Type.BYTE, Data.blank(Type.BYTE, data.length), 5);
                long before = mpi.statistics().get(expected);
                if (rank == 0) {
                    comm.send(send.buf, next, 0);
                }
                comm.recv(recv.buf, previous, 0);
                if (rank != 0) {
                    comm.send(send.buf, next, 0);
                }
                recv.expect(data);
                long counted = mpi.statistics().get(expected) - before;
                same(counted, data.length);
            }
        }
    }
}
