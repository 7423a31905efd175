package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.nio.IntBuffer;
import jmpi.Counter;
import jmpi.Op;
import jmpi.SharedBuf;
import jmpi.Statistics;
import jmpi.Type;

/** For two ranks that use UCX with these caps. */
final class CappedCases extends Cases {
    static final int MAX_ENTRIES = 16;
    static final long MAX_PINNED_BYTES = 8 << 20;

    @Case
    void hundredThousandDistinctSlices() {
        int slices = 100_000;
        int sliceInts = 8200;
        int strideInts = 97;
        try (SharedBuf whole = mpi.allocate(Type.INT, (long) slices * strideInts + sliceInts)) {
            IntBuffer ints = whole.asIntBuffer();
            for (int i = 0; i < slices; i++) {
                int start = (int) (i * 7919L % slices) * strideInts;
                if (rank == 0) {
                    ints.put(start + sliceInts - 1, i);
                    comm.send(whole.slice(start, sliceInts), 1, 0);
                } else {
                    comm.recv(whole.slice(start, sliceInts), 0, 0);
                    same(ints.get(start + sliceInts - 1), i);
                }
            }
        }
        Statistics statistics = mpi.statistics();
        check(statistics.get(Counter.CACHE_EVICTIONS) > MAX_ENTRIES, "the cache was in use");
        check(statistics.get(Counter.PEAK_CACHE_ENTRIES) <= MAX_ENTRIES, "entries stay capped");
        check(statistics.get(Counter.PEAK_REGISTERED_BYTES) <= MAX_PINNED_BYTES, "bytes stay capped");
    }

    /** Compiled code finds a null by the SIGSEGV that it causes, which UCX must leave to the JVM. */
    @Case
    void hotNullPointerExceptions() {
        int[][] arrays = new int[100_000][1];
        arrays[arrays.length - 1] = null;
        int caught = 0;
        for (int round = 0; round < 500; round++) {
            try {
                incrementAll(arrays);
            } catch (NullPointerException expected) {
                caught++;
            }
        }
        same(comm.allReduce(caught, Op.SUM), 500L * size);
    }

    private static void incrementAll(int[][] arrays) {
        for (int[] array : arrays) {
            array[0]++;
        }
    }
}
