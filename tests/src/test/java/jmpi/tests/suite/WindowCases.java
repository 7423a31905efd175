package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Type;
import jmpi.Window;
import jmpi.WindowAssertion;

/** Puts, gets and the epochs that order them. */
final class WindowCases extends Cases {
    @Case
    void everyKindOfWindowTakesEveryKindOfBuffer() {
        for (Kind kind : Kind.ALL) {
            int length = 70_000;
            byte[] content = Data.random(Type.INT, length, 0);
            Sample exposed = sample(kind, Type.INT, content, 1);
            Window window = comm.createWindow(exposed.buf);
            window.fence();
            for (int count : new int[] {0, 1, 511, 513, 9000, 66_000}) {
                int at = common.nextInt(length - count);
                Kind origin = common.nextBoolean() ? Kind.ALLOCATED : Data.oneOf(Kind.ALL, common);
                window.put(sample(origin, Type.INT, Data.random(Type.INT, count, rank), 1).buf, next, at);
                window.fence();
                exposed.expect(Data.put(Type.INT, content, at, Data.random(Type.INT, count, previous)));
                Sample got = sample(origin, Type.INT, Data.blank(Type.INT, count), 1);
                window.get(got.buf, previous, at);
                window.fence();
                got.expect(Data.random(Type.INT, count, (previous + size - 1) % size));
            }
            window.free();
            closeSamples();
        }
    }

    @Case
    void anExclusiveLockMakesReadAndWriteOneStep() {
        long[] array = new long[2];
        for (Window window : List.of(comm.allocateWindow(Type.LONG, 2), comm.createWindow(Buf.of(array)))) {
            long[] pair = new long[2];
            for (int i = 0; i < 150; i++) {
                window.lock(size - 1);
                window.rget(Buf.of(pair), size - 1, 0).waitFor();
                for (int half = 0; half < 2; half++) {
                    window.put(Buf.of(new long[] {pair[half] + 1}), size - 1, half);
                    window.flush(size - 1);
                }
                window.unlock(size - 1);
                window.lockShared(size - 1);
                window.get(Buf.of(pair).slice(1, 1), size - 1, 1);
                window.flushLocal(size - 1);
                window.get(Buf.of(pair).slice(0, 1), size - 1, 0);
                window.unlock(size - 1);
                same(pair[0], pair[1]);
            }
            comm.barrier();
            window.lockAll();
            same(window.fetchAndOpLong(0, size - 1, 0, Op.NO_OP), 150L * size);
            window.unlockAll();
            window.free();
        }
    }

    @Case
    void postAndStartOrderAccessesBetweenNeighbours() {
        try (Window window = comm.allocateWindow(Type.INT, 1)) {
            for (int round = 0; round < 50; round++) {
                window.segment().set(JAVA_INT, 0, round);
                window.post(comm.group().include(previous));
                window.start(comm.group().include(next));
                window.raccumulate(ints(1000 * rank), next, 0, Op.SUM).waitFor();
                window.complete();
                if (round % 2 == 0 || !window.test()) {
                    window.waitFor();
                }
                same(window.segment().get(JAVA_INT, 0), round + 1000L * previous);
            }
        }
    }

    @Case
    void aLoopOfSyncSeesAPut() {
        try (Window window = comm.allocateWindow(Type.LONG, 1)) {
            MemorySegment flag = window.segment();
            window.lockAll();
            window.rput(Buf.of(new long[] {1}), next, 0).waitFor();
            window.flushAll();
            while (flag.get(JAVA_LONG, 0) == 0) {
                window.sync();
            }
            window.flushLocalAll();
            window.unlockAll();
            comm.barrier();
        }
    }

    @Case
    void farMoreAccessesThanMayRunAtOnce() {
        int[] array = new int[20_000];
        int[] got = new int[array.length];
        Window window = comm.createWindow(Buf.of(array));
        window.fence();
        IntStream.range(0, array.length).forEach(i -> window.put(ints(i), next, i));
        window.fence();
        IntStream.range(0, array.length).forEach(i -> window.get(Buf.of(got).slice(i, 1), previous, i));
        window.fence();
        window.free();
        same(got, IntStream.range(0, array.length).toArray());
    }

    @Case
    void aDynamicWindowHoldsWhatIsAttached() {
        try (Window window = comm.createDynamicWindow();
                SharedBuf large = mpi.allocate(Type.INT, 50_000)) {
            int[] small = new int[2];
            long[] mine = {window.attach(Buf.of(small)), window.attach(large)};
            long[] theirs = new long[2];
            comm.sendRecv(Buf.of(mine), previous, 0, Buf.of(theirs), next, 0);
            window.lock(next);
            window.put(ints(rank + 1), next, theirs[0] + Integer.BYTES);
            window.put(ints(IntStream.range(0, 50_000).toArray()), next, theirs[1]);
            window.flush(next);
            same(window.fetchAndOpInt(1, next, theirs[1] + 40, Op.SUM), 10);
            refused(
                    Reason.RANGE,
                    "refused an access",
                    () -> window.rget(ints(0, 0, 0), next, theirs[0]).waitFor());
            window.put(Buf.of(new int[50_001]), next, theirs[1]);
            refused(Reason.RANGE, "refused an access", () -> window.flush(next));
            window.unlock(next);
            comm.barrier();
            same(small, new int[] {0, previous + 1});
            same(large.asIntBuffer().get(10) + large.asIntBuffer().get(49_999), 11 + 49_999);
            window.detach(mine[0]);
            window.fence();
            window.put(ints(9), next, theirs[0]);
            refused(Reason.RANGE, "refused an access", window::fence);
            same(small[0], 0);
            refused(Reason.RANGE, "nothing is attached", () -> window.detach(mine[0]));
        }
    }

    @Case
    void anAccessOutsideTheWindowIsRefused() {
        try (Window window = comm.allocateWindow(Type.INT, rank + 1)) {
            window.fence();
            for (long displacement : new long[] {-1, next + 1, 1L << 62, Long.MAX_VALUE, Long.MIN_VALUE}) {
                refused(Reason.RANGE, "outside rank " + next, () -> window.put(ints(1), next, displacement));
                refused(
                        Reason.RANGE,
                        "outside rank " + next,
                        () -> window.fetchAndOpInt(1, next, displacement, Op.SUM));
            }
            refused(Reason.RANGE, "outside", () -> window.get(ints(0, 0), 0, 0));
            refused(
                    Reason.RANGE,
                    "outside",
                    () -> window.get(
                            ints(0, 0), next, 0, Type.INT.vector(2, 1, -1).commit()));
            refused(Reason.RANK, "rank is", () -> window.put(ints(1), size, 0));
            refused(Reason.TYPE, "holds INT", () -> window.put(Buf.of(new float[1]), 0, 0));
            refused(Reason.TYPE, "not committed", () -> window.put(ints(1), 0, 0, Type.INT.contiguous(1)));
            refused(Reason.OPERATION, "only predefined", () -> window.accumulate(ints(1), 0, 0, Op.ofInts(Math::max)));
            refused(Reason.STATE, "only a dynamic window", () -> window.attach(ints(1)));
            window.put(ints(1), Comm.NULL_RANK, 99);
            window.fence();
            check(
                    IntStream.of(window.segment().toArray(JAVA_INT)).allMatch(value -> value == 0),
                    "nothing was written");
        }
    }

    @Case
    void aCallOutsideItsEpochIsRefused() {
        Window window = comm.allocateWindow(Type.INT, 1);
        refused(Reason.EPOCH, "outside an epoch", () -> window.put(ints(1), next, 0));
        refused(Reason.EPOCH, "holds no lock", () -> window.flush(next));
        refused(Reason.EPOCH, "holds no lock", () -> window.unlock(next));
        refused(Reason.EPOCH, "start was not called", window::complete);
        refused(Reason.EPOCH, "post was not called", window::waitFor);
        window.lockShared(next);
        refused(Reason.EPOCH, "already holds", () -> window.lock(next));
        refused(Reason.EPOCH, "call unlock first", window::fence);
        refused(Reason.EPOCH, "call unlock first", window::lockAll);
        refused(Reason.EPOCH, "call unlock first", window::close);
        if (size > 1) {
            refused(Reason.EPOCH, "outside an epoch", () -> window.get(ints(0), rank, 0));
        }
        window.unlock(next);
        refused(Reason.EPOCH, "outside an epoch", () -> window.fetchAndOpInt(1, next, 0, Op.SUM));
        window.fence();
        window.put(ints(1), next, 0);
        refused(Reason.EPOCH, "call fence first", () -> window.lock(next));
        window.fence();
        MemorySegment memory = window.segment();
        window.close();
        window.close();
        refused(Reason.STATE, "was freed", window::fence);
        check(!memory.scope().isAlive(), "the memory is closed");
    }

    @Case
    void whenOneRankHasNoMemoryAllHearOfIt() {
        refused(Reason.NO_MEMORY, "JMPI_MAX_SHARED", () -> comm.allocateWindow(Type.BYTE, rank == 0 ? 1L << 50 : 1));
    }

    @Case
    void itemsWithGapsLandAsTheWindowLaysThemOut() {
        Type padded = Type.of(MemoryLayout.structLayout(JAVA_INT, MemoryLayout.paddingLayout(4), JAVA_LONG))
                .commit();
        try (Window window = comm.allocateWindow(padded, 2)) {
            window.fence();
            window.put(Buf.of(MemorySegment.ofArray(new long[] {7, 8}), padded), next, 1);
            refused(Reason.TYPE, "have gaps", () -> window.put(Buf.of(new byte[12]), next, 0));
            window.fence();
            same(window.segment().toArray(JAVA_LONG), new long[] {0, 0, 7, 8});
        }
    }

    @Case
    void aLoopOfRequestsOnTheOwnPartLetsOthersIn() {
        try (Window window = comm.allocateWindow(Type.INT, 1)) {
            int[] flag = {0};
            window.lockAll();
            if (rank > 0 || size == 1) {
                window.fetchAndOpInt(1, 0, 0, Op.SUM);
            }
            while (rank == 0 && flag[0] < Math.max(1, size - 1)) {
                window.rgetAccumulate(ints(0), Buf.of(flag), 0, 0, Op.NO_OP).waitFor();
            }
            window.unlockAll();
            comm.barrier();
        }
    }

    @Case
    void postDoesNotWaitEvenWhenMessagesHaveUsedUpTheCredit() {
        try (Window window = comm.allocateWindow(Type.INT, 1)) {
            List<Request> flood = IntStream.range(0, 5000)
                    .mapToObj(i -> comm.isend(ints(i), previous, 0))
                    .toList();
            window.post(comm.group().include(previous));
            window.start(comm.group().include(next));
            window.complete();
            window.waitFor();
            IntStream.range(0, flood.size()).forEach(i -> same(receiveInt(comm, next, 0), i));
            Request.waitAll(flood);
        }
    }

    @Case
    void assertionsChangeNoResult() {
        int[] found = new int[1];
        try (Window window = comm.allocateWindow(Type.INT, 1)) {
            window.fence(WindowAssertion.NO_PRECEDE, WindowAssertion.NO_STORE);
            window.put(ints(rank + 1), next, 0);
            refused(Reason.EPOCH, "NO_PRECEDE", () -> window.fence(WindowAssertion.NO_PRECEDE));
            window.fence(WindowAssertion.NO_SUCCEED, WindowAssertion.NO_PUT);
            refused(Reason.EPOCH, "", () -> window.put(ints(0), next, 0));
            for (WindowAssertion[] promises : new WindowAssertion[][] {{WindowAssertion.NO_CHECK}, {}}) {
                window.post(comm.group().include(previous), promises);
                comm.barrier();
                window.start(comm.group().include(next), promises);
                window.get(Buf.of(found), next, 0);
                window.complete();
                window.waitFor();
                same(found[0], rank + 1);
            }
        }
    }
}
