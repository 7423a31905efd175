package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Op;
import jmpi.Type;
import jmpi.Window;

/** Atomic accesses, with all ranks contending for the last rank's words. */
final class AtomicCases extends Cases {
    private static final int ROUNDS = 300;

    @Case
    void everyTicketIsDrawnOnceAtBothWidths() {
        withWindows(16, window -> {
            long[] tickets = new long[2 * ROUNDS];
            for (int i = 0; i < ROUNDS; i += 2) {
                tickets[i] = window.fetchAndOpLong(1, size - 1, 0, Op.SUM);
                window.getAccumulate(Buf.of(new long[] {1}), Buf.of(tickets).slice(i + 1, 1), size - 1, 0, Op.SUM);
                tickets[ROUNDS + i] = (long) ROUNDS * size + window.fetchAndOpInt(1, size - 1, 8, Op.SUM);
                tickets[ROUNDS + i + 1] = (long) ROUNDS * size + incrementBySwapping(window, 8);
            }
            window.flushAll();
            long[] all = new long[tickets.length * size];
            comm.allGather(Buf.of(tickets), Buf.of(all));
            same(
                    LongStream.of(all).sorted().toArray(),
                    LongStream.range(0, all.length).toArray());
        });
    }

    /** The ranks of the target's host go on until the others, whom its server answers, are done. */
    @Case(minRanks = 2)
    void localAndRemoteRanksLoseNoUpdate() {
        try (Window window = comm.allocateWindow(Type.LONG, 2)) {
            boolean isLocal = window.segmentOf(size - 1).isPresent();
            int remotes = comm.allReduce(isLocal ? 0 : 1, Op.SUM);
            window.lockAll();
            long added = 0;
            while (added < 2000 || (isLocal && window.fetchAndOpLong(0, size - 1, 1, Op.NO_OP) < remotes)) {
                long seen = window.fetchAndOpLong(1, size - 1, 0, Op.SUM) + 1;
                added += window.compareAndSwapLong(seen + 1, seen, size - 1, 0) == seen ? 2 : 1;
            }
            window.fetchAndOpLong(isLocal ? 0 : 1, size - 1, 1, Op.SUM);
            long total = comm.allReduce(added, Op.SUM);
            same(window.fetchAndOpLong(0, size - 1, 0, Op.NO_OP), total);
            window.unlockAll();
            comm.barrier();
        }
    }

    /** A block is updated under a lock, and a word by a CPU atomic. */
    @Case
    void blocksAndSingleWordsLoseNoUpdateToEachOther() {
        try (Window window = comm.allocateWindow(Type.LONG, 512)) {
            long[] ones = new long[512];
            Arrays.fill(ones, 1);
            int rounds = 20 * ROUNDS / size;
            window.lockAll();
            for (int i = 0; i < rounds; i++) {
                window.accumulate(Buf.of(ones), size - 1, 0, Op.SUM);
                window.fetchAndOpLong(1, size - 1, 300, Op.SUM);
                window.accumulate(Buf.of(ones).slice(0, 2), size - 1, 300, Op.SUM);
            }
            window.flushAll();
            comm.barrier();
            long[] sums = new long[4];
            window.rget(Buf.of(sums), size - 1, 299).waitFor();
            long each = (long) rounds * size;
            same(sums, new long[] {each, 3 * each, 2 * each, each});
            window.unlockAll();
            comm.barrier();
        }
    }

    @Case
    void everyOperationAccumulatesAsItReduces() {
        withWindows(80_000, window -> {
            for (Reduction reduction : Reduction.PREDEFINED) {
                Type type = reduction.type();
                int count = 1 + common.nextInt(common.nextInt(8) == 0 ? 4000 : 20);
                long at = common.nextInt(4) == 0 ? common.nextInt(16) : 16;
                Buf mine = sample(Data.oneOf(Kind.holding(type), common), type, reduction.input(count, rank)).buf;
                if (rank == 0) {
                    window.accumulate(
                            sample(Kind.HEAP_SEGMENT, type, reduction.input(count, -1)).buf, size - 1, at, Op.REPLACE);
                    window.flush(size - 1);
                }
                comm.barrier();
                window.accumulate(mine, size - 1, at, reduction.op());
                window.flush(size - 1);
                comm.barrier();
                if (rank == 0) {
                    Sample got = sample(Kind.HEAP_SEGMENT, type, Data.blank(type, count));
                    window.rgetAccumulate(mine, got.buf, size - 1, at, Op.NO_OP).waitFor();
                    got.expect(reduction.fold(size + 1, i -> reduction.input(count, i - 1)));
                }
                closeSamples();
            }
        });
    }

    @Case
    void oneOriginsUpdatesTakeEffectInOrderAndSpareTheGaps() {
        withWindows(40_000, window -> {
            Type everyOther = Type.SHORT.resized(0, 4).commit();
            short[] old = new short[10_000];
            for (short value = 1; value <= 3; value++) {
                short[] values = new short[old.length];
                Arrays.fill(values, value);
                window.getAccumulate(Buf.of(values), Buf.of(old), next, 0, everyOther, Op.REPLACE);
            }
            window.flush(next);
            check(IntStream.range(0, old.length).allMatch(i -> old[i] == 2), "the last update saw the one before");
            short[] first = new short[4];
            window.compareAndSwap(
                    Buf.of(new short[] {9}),
                    Buf.of(new short[] {3}),
                    Buf.of(old).slice(0, 1),
                    next,
                    4);
            window.compareAndSwap(
                    Buf.of(new short[] {9}),
                    Buf.of(new short[] {4}),
                    Buf.of(old).slice(1, 1),
                    next,
                    0);
            window.flush(next);
            window.rget(Buf.of(first), next, 0).waitFor();
            same(first, new short[] {3, 0, 9, 0});
            same(old[0] + old[1], 6);
        });
    }

    private int incrementBySwapping(Window window, long displacement) {
        int expected = 0;
        while (true) {
            int found = window.compareAndSwapInt(expected + 1, expected, size - 1, displacement);
            if (found == expected) {
                return found;
            }
            expected = found;
        }
    }

    private void withWindows(int bytes, Consumer<Window> use) {
        for (Window window :
                List.of(comm.allocateWindow(Type.BYTE, bytes), comm.createWindow(Buf.of(new byte[bytes])))) {
            window.lockAll();
            use.accept(window);
            window.unlockAll();
            window.free();
        }
    }
}
