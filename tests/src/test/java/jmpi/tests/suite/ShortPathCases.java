package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Op;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Status;
import jmpi.Type;

/** The usual calls, mixed with calls that go the general way, and often enough to meet the optimising compiler. */
final class ShortPathCases extends Cases {
    /** Counts of ints on both sides of what a lane, a short collective and the short path take. */
    private static final int[] COUNTS = {1, 1, 2, 10, 11, 64, 255, 256, 257, 1023, 1024, 1025};

    private static final int MOST = 1025;
    private static final int STEPS = 1000;
    private static final int BURST = 24;

    @Case
    void burstsOfMixedLengthsArriveInOrder() {
        int[] out = new int[BURST * MOST];
        int[] in = new int[BURST * MOST];
        Request[] requests = new Request[2 * BURST];
        int[] counts = new int[BURST];
        for (int step = 0; step < STEPS; step++) {
            int distance = 1 + step % 2;
            int dest = (rank + distance) % size;
            int source = Math.floorMod(rank - distance, size);
            for (int i = 0; i < BURST; i++) {
                counts[i] = COUNTS[common.nextInt(COUNTS.length)];
                Arrays.fill(out, i * MOST, i * MOST + counts[i], valueOf(rank, step) + i);
                requests[BURST + i] = comm.isend(Buf.of(out).slice(i * MOST, counts[i]), dest, step);
                requests[i] = comm.irecv(Buf.of(in).slice(i * MOST, MOST), i % 7 == 3 ? Comm.ANY_SOURCE : source, step);
            }
            List<Status> statuses = Request.waitAll(requests);
            for (int i = 0; i < BURST; i++) {
                same(statuses.get(i).source(), source);
                same(statuses.get(i).count(), counts[i]);
                same(in[i * MOST], valueOf(source, step) + i);
                same(in[i * MOST + counts[i] - 1], valueOf(source, step) + i);
            }
        }
    }

    /** There are more than a lane, an inbox or the credit holds, so some leave at once and some are copied. */
    @Case
    void aBufferedSendLetsItsBufferChange() {
        int messages = 5000;
        int[] data = new int[16];
        for (int i = 0; i < messages; i++) {
            Arrays.fill(data, i);
            comm.bsend(Buf.of(data), next, 0);
        }
        for (int i = 0; i < messages; i++) {
            comm.recv(Buf.of(data), previous, 0);
            same(data[0], i);
            same(data[data.length - 1], i);
        }
    }

    /** One rank in turn has allocated buffers, and another a derived type, which take the general way. */
    @Case
    void ranksMayTakeDifferentWaysThroughACollective() {
        Type derived = Type.INT.contiguous(1).commit();
        try (SharedBuf allocated = mpi.allocate(Type.INT, (long) size * MOST)) {
            for (int step = 0; step < STEPS / 2; step++) {
                int count = COUNTS[common.nextInt(COUNTS.length)];
                int root = common.nextInt(size);
                int first = valueOf(0, step);
                Buf send = Buf.of(IntStream.range(0, size * count)
                        .map(i -> first + rank * size + i / count)
                        .toArray());
                if (rank == common.nextInt(size)) {
                    send.copyTo(allocated.slice(0, send.count()));
                    send = allocated.slice(0, send.count());
                }
                int[] in = new int[size * count];
                Buf all = rank == common.nextInt(size) ? Buf.of(in).as(derived) : Buf.of(in);
                comm.allToAll(send, all);
                expect(in, count, size, first + rank, size);
                comm.allGather(send.slice(0, count), all);
                expect(in, count, size, first, size);
                comm.scatter(send, all.slice(0, count), root);
                expect(in, count, 1, first + root * size + rank, 0);
                comm.bcast(rank == root ? send.slice(0, count) : all.slice(0, count), root);
                expect(in, count, rank == root ? 0 : 1, first + root * size, 0);
                comm.gather(send.slice(0, count), all, root);
                expect(in, count, rank == root ? size : 0, first, size);
                comm.allReduce(send.slice(0, count), Buf.of(in).slice(0, count), Op.MAX);
                expect(in, count, 1, first + (size - 1) * size, 0);
                comm.reduce(send.slice(0, count), Buf.of(in).slice(0, count), Op.MIN, root);
                expect(in, count, rank == root ? 1 : 0, first, 0);
                same(comm.allReduce(step + rank, Op.MAX), step + size - 1);
                double[] sum = {1.0 / (rank + step + 1)};
                if (rank == root) {
                    comm.allReduce(Buf.of(sum), Op.SUM);
                } else {
                    sum[0] = comm.allReduce(sum[0], Op.SUM);
                }
                same(DoubleStream.of(comm.allGather(sum[0])).distinct().count(), 1);
            }
        }
    }

    @Case
    void releasingAReportedRequestKeepsItsStatus() {
        Request receive = comm.irecv(Buf.of(new int[2]), previous, 5);
        comm.send(ints(1), next, 5);
        same(receive.waitFor(), previous, 5, 1);
        receive.release();
        same(receive.waitFor(), previous, 5, 1);
    }

    private static void expect(int[] received, int count, int blocks, int first, int stride) {
        for (int i = 0; i < blocks * count; i++) {
            same(received[i], first + i / count * stride);
        }
    }

    private static int valueOf(int sender, int step) {
        return step * 10_000 + sender * 100;
    }
}
