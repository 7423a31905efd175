package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import jmpi.Buf;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Type;

/** For a job whose Java heap and direct memory are far smaller than what it sends. */
final class VolumeCases extends Cases {
    @Case(minRanks = 2)
    void millionSendsToASleepingRank() throws InterruptedException {
        int messages = 1_000_000;
        long[] data = new long[32];
        Buf buffer = Buf.of(data);
        if (rank == 0) {
            // First it takes nothing in; then it drains the transport but receives nothing.
            Thread.sleep(300);
            Request unmatched = comm.irecv(ints(), 1, 1);
            same(unmatched.waitFor(Duration.ofSeconds(1)), Optional.empty());
            unmatched.cancel();
            for (int i = 0; i < messages; i++) {
                comm.recv(buffer, 1, 0);
                same(data[31], i);
            }
        } else if (rank == 1) {
            for (int i = 0; i < messages; i++) {
                data[31] = i;
                comm.send(buffer, 0, 0);
            }
        }
    }

    /** The last piece starts past 2 GiB. Senders repeat one row, and the root's piece is never touched. */
    @Case(minRanks = 3, maxRanks = 3)
    void gatherOverTwoGibibytes() {
        int rowBytes = 1 << 20;
        byte[][] rows = new byte[1025][];
        long piece = (long) rows.length * rowBytes;
        if (rank != 0) {
            Arrays.fill(rows, Data.random(Type.BYTE, rowBytes, rank));
            comm.gather(Buf.ofRows(rows), null, 0);
            return;
        }
        try (SharedBuf all = mpi.allocate(Type.BYTE, size * piece)) {
            comm.gather(all.slice(0, piece), all, 0);
            for (int source = 1; source < size; source++) {
                MemorySegment row = MemorySegment.ofArray(Data.random(Type.BYTE, rowBytes, source));
                for (long at = 0; at < piece; at += rowBytes) {
                    same(all.segment().asSlice(source * piece + at, rowBytes).mismatch(row), -1);
                }
            }
        }
    }
}
