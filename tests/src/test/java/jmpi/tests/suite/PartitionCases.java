package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException.Reason;
import jmpi.PartitionedRequest;
import jmpi.Request;

/** Partitioned sends. */
final class PartitionCases extends Cases {
    @Case
    void partitionsLeaveInAnyOrderRoundAfterRound() {
        for (int count : new int[] {12, 120_000}) {
            long[] out = new long[count];
            long[] in = new long[count];
            PartitionedRequest send = comm.psendInit(Buf.of(out), 6, next, 1);
            PartitionedRequest recv = comm.precvInit(Buf.of(in), 4, previous, 1);
            for (int round = 0; round < 3; round++) {
                recv.start();
                send.start();
                for (int partition : new int[] {5, 0, 3, 1, 4, 2}) {
                    Arrays.fill(
                            out,
                            partition * count / 6,
                            (partition + 1) * count / 6,
                            100L * rank + 10 * round + partition);
                    send.ready(partition);
                }
                send.waitFor();
                same(recv.waitFor(), previous, 1, count);
                long base = 100L * previous + 10 * round;
                same(
                        in,
                        LongStream.range(0, count)
                                .map(i -> base + i * 6 / count)
                                .toArray());
            }
        }
    }

    @Case
    void aPartitionCanBeReadBeforeTheOthersAreReady() {
        int[] in = new int[2];
        PartitionedRequest send = comm.psendInit(ints(rank, ~rank), 2, next, 0);
        PartitionedRequest recv = comm.precvInit(Buf.of(in), 2, previous, 0).start();
        refused(Reason.STATE, "not been started", () -> send.ready(0));
        send.start().ready(1);
        refused(Reason.STATE, "already marked", () -> send.ready(1));
        refused(Reason.COUNT, "partition", () -> send.ready(2));
        while (!recv.hasArrived(1)) {
            Thread.yield();
        }
        same(in[1], ~previous);
        check(!recv.hasArrived(0) && comm.iprobe(Comm.ANY_SOURCE, Comm.ANY_TAG).isEmpty(), "nothing else has come");
        comm.barrier();
        send.ready(0);
        Request.waitAll(send, recv);
        same(in[0], previous);
    }

    @Case
    void sendsWithOneTagMatchInTheOrderOfTheirMaking() {
        int[][] in = new int[2][1];
        List<PartitionedRequest> sends =
                List.of(comm.psendInit(ints(10), 1, next, 0), comm.psendInit(ints(11), 1, next, 0));
        List<PartitionedRequest> receives = Stream.of(in)
                .map(each -> comm.precvInit(Buf.of(each), 1, previous, 0))
                .toList();
        sends.reversed().forEach(send -> send.start().ready(0));
        receives.forEach(recv -> recv.start().waitFor());
        sends.forEach(Request::waitFor);
        same(in, new int[][] {{10}, {11}});
        refused(Reason.COUNT, "divide", () -> comm.psendInit(ints(1, 2, 3), 2, next, 0));
    }
}
