package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import jmpi.Buf;
import jmpi.Counter;
import jmpi.Request;
import jmpi.internal.base.pin.PinnedArray;

/** Arrays in flight while the collector works, in a heap of 96 MB. */
final class CollectorCases extends Cases {
    private static final boolean PINS = Boolean.getBoolean("suite.pins");
    private static final int IN_FLIGHT = 4;
    private static final int MOST_LONGS = 150_000;

    @Case(minRanks = 2)
    void freshArraysArriveWholeAndLeaveNothingPinned() throws InterruptedException {
        AtomicBoolean isOver = new AtomicBoolean();
        Thread collecting = Thread.ofPlatform().start(() -> makeGarbageUntil(isOver));
        long before = uncopiedBytes();
        exchange(5);
        long peakBytes = mpi.statistics().get(Counter.PEAK_PINNED_BYTES);
        exchange(50);
        isOver.set(true);
        collecting.join();
        same(uncopiedBytes() > before, PINS);
        // How many are registered at one time varies.
        check(
                mpi.statistics().get(Counter.PEAK_PINNED_BYTES) <= peakBytes + 2L * IN_FLIGHT * MOST_LONGS * Long.BYTES,
                "pinned memory is flat");
        same(PinnedArray.heldBytes(), 0);
        same(new byte[56 << 20].length, 56 << 20);
    }

    @Case(minRanks = 2)
    void reusedArraysAreLetGoWithNoFurtherCall() throws InterruptedException {
        long[] out = new long[MOST_LONGS];
        long[] in = new long[MOST_LONGS];
        for (int round = 0; round < 20; round++) {
            Arrays.fill(out, round);
            Request.waitAll(comm.irecv(Buf.of(in), previous, 0), comm.isend(Buf.of(out), next, 0));
            same(Arrays.mismatch(in, out), -1);
        }
        while (PinnedArray.heldBytes() > 0) {
            Thread.sleep(5);
        }
        same(new byte[56 << 20].length, 56 << 20);
    }

    private void exchange(int rounds) {
        for (int round = 0; round < rounds; round++) {
            List<Request> requests = new ArrayList<>();
            long[][] in = new long[IN_FLIGHT][];
            for (int tag = 0; tag < IN_FLIGHT; tag++) {
                in[tag] = new long[2_000 + common.nextInt(MOST_LONGS - 2_000)];
                requests.add(comm.irecv(Buf.of(in[tag]), previous, tag));
                requests.add(comm.isend(Buf.of(dataOf(rank, in[tag].length)), next, tag));
            }
            if (round % size == rank) {
                System.gc();
            }
            Request.waitAll(requests);
            for (long[] arrived : in) {
                same(Arrays.mismatch(arrived, dataOf(previous, arrived.length)), -1);
            }
        }
    }

    private long uncopiedBytes() {
        return mpi.statistics().get(Counter.ZERO_COPY_BYTES) + mpi.statistics().get(Counter.SINGLE_COPY_BYTES);
    }

    private static long[] dataOf(int source, int count) {
        long[] data = new long[count];
        Arrays.setAll(data, i -> (i + 1L) * count * (source + 1));
        return data;
    }

    private static void makeGarbageUntil(AtomicBoolean isOver) {
        byte[][] survivors = new byte[64][];
        for (int i = 1; !isOver.get(); i++) {
            survivors[i % survivors.length] = new byte[40_000];
            if (i % 5_000 == 0) {
                System.gc();
            }
        }
    }
}
