package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Message;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Status;
import jmpi.ThreadLevel;
import jmpi.Type;
import jmpi.Window;

/** For {@link ThreadLevel#MULTIPLE}. */
final class ThreadCases extends Cases {
    private static final int THREADS = 6;

    @Case
    void thousandsOfVirtualThreadsEachBlockInAReceive() {
        int count = 5000;
        List<Thread> receivers = IntStream.range(0, count)
                .mapToObj(tag -> Thread.startVirtualThread(() -> same(receiveInt(comm, previous, tag), tag)))
                .toList();
        receivers.forEach(ThreadCases::awaitSleep);
        comm.barrier();
        for (int tag = count - 1; tag >= 0; tag--) {
            comm.send(ints(tag), next, tag);
        }
        receivers.forEach(ThreadCases::join);
    }

    @Case
    void threadsMixEveryKindOfCall() {
        List<Comm> copies = Stream.generate(comm::dup).limit(THREADS).toList();
        try (Window counter = comm.allocateWindow(Type.LONG, 1)) {
            counter.lockAll();
            inThreads(thread -> {
                Comm own = copies.get(thread);
                SplittableRandom random = new SplittableRandom(thread);
                for (int step = 0; step < 120; step++) {
                    step(own, thread, random);
                    counter.accumulate(Buf.of(new long[] {1}), step % size, 0, Op.SUM);
                    counter.fetchAndOpLong(1, next, 0, Op.SUM);
                    counter.flush(step % size);
                }
                own.close();
            });
            counter.unlockAll();
            comm.barrier();
            same(comm.allReduce(counter.segment().get(JAVA_LONG, 0), Op.SUM), 2L * 120 * THREADS * size);
        }
    }

    @Case
    void matchedProbesShareOneStreamOfMessages() {
        LongAdder total = new LongAdder();
        inThreads(thread -> {
            for (int i = 0; i < 100; i++) {
                Request sent = comm.isend(Buf.of(new int[100 * i]), next, thread);
                Message message = comm.mprobe(Comm.ANY_SOURCE, Comm.ANY_TAG);
                total.add(message.recv(Buf.of(new int[(int) message.status().count()]))
                        .count());
                sent.waitFor();
            }
        });
        same(total.sum(), THREADS * 100L * 4950);
    }

    /** The pollers start from a virtual thread, so that they fill the carriers' own queues. */
    @Case
    void aPollingVirtualThreadLetsTheOthersRun() {
        for (int round = 0; round < 20; round++) {
            Request answer = comm.irecv(ints(0), rank, 1);
            Runnable poll = () -> {
                while (answer.test().isEmpty()) {
                    Thread.onSpinWait();
                }
            };
            List<Thread> pollers = Stream.generate(() -> Thread.ofVirtual().unstarted(poll))
                    .limit(8L * Runtime.getRuntime().availableProcessors())
                    .toList();
            join(Thread.startVirtualThread(() -> pollers.forEach(Thread::start)));
            join(Thread.startVirtualThread(() -> comm.send(ints(1), rank, 1)));
            pollers.forEach(ThreadCases::join);
        }
    }

    @Case
    void futuresCompleteWithoutAnyCallAndCanBeChained() {
        int[] got = new int[50_000];
        CompletableFuture<Status> echoed = comm.irecv(Buf.of(got), previous, 0)
                .toFuture()
                .thenCompose(_ -> comm.isend(Buf.of(got), previous, 1).toFuture());
        CompletableFuture<Status> failing = comm.irecv(ints(0), next, 1).toFuture();
        Request cancelled = comm.irecv(ints(0), next, 2);
        CompletableFuture<Status> never = cancelled.toFuture();
        comm.isend(ints(IntStream.range(0, got.length).toArray()), next, 0)
                .toFuture()
                .join();
        echoed.join();
        same(got[got.length - 1], got.length - 1);
        same(failing.handle((_, e) -> ((MpiException) e.getCause()).reason()).join(), Reason.TRUNCATED);
        cancelled.cancel();
        check(never.join().isCancelled(), "the future has the cancelled status");
    }

    @Case
    void anInterruptNeitherEndsAWaitNorIsLost() {
        Request late = comm.irecv(ints(0), rank, 0);
        Thread waiter = Thread.ofPlatform().start(() -> {
            Thread.currentThread().interrupt();
            check(!mpi.isMainThread() && late.waitFor(Duration.ofMillis(20)).isEmpty(), "the wait timed out");
            comm.send(ints(0), rank, 1);
            late.waitFor();
            check(Thread.interrupted(), "the interrupt stays");
        });
        receiveInt(comm, rank, 1);
        comm.send(ints(0), rank, 0);
        join(waiter);
    }

    @Case(minRanks = 2)
    void aFlushDoesNotWaitForAnotherThreadsLock() {
        Window window = comm.allocateWindow(Type.INT, 1);
        window.lock(rank);
        comm.barrier();
        if (rank == 0) {
            Thread locker = Thread.startVirtualThread(() -> {
                window.lock(1);
                window.unlock(1);
            });
            awaitSleep(locker);
            window.flushAll();
            comm.send(ints(0), 1, 0);
            join(locker);
        } else if (rank == 1) {
            receiveInt(comm, 0, 0);
        }
        window.unlock(rank);
        window.free();
    }

    @Case
    void aConfinedBufferIsRefused() {
        try (Arena arena = Arena.ofConfined()) {
            refused(Reason.BUFFER, "Arena.ofShared", () -> comm.send(Buf.of(arena.allocate(4), Type.INT), next, 0));
        }
    }

    private void step(Comm own, int thread, SplittableRandom random) {
        int count = 1 << random.nextInt(16);
        int[] mine = new int[count];
        int[] got = new int[count];
        Arrays.fill(mine, rank + thread);
        int expected = previous + thread;
        switch (random.nextInt(6)) {
            case 0 -> comm.sendRecv(Buf.of(mine), next, thread, Buf.of(got), previous, thread);
            case 1 -> {
                Request[] both = {comm.irecv(Buf.of(got), previous, thread), comm.issend(Buf.of(mine), next, thread)};
                same(Request.waitAny(both) + Request.waitAny(both), 1);
            }
            case 2 -> {
                try (SharedBuf shared = mpi.allocate(Type.INT, count)) {
                    own.allReduce(Buf.of(mine), shared, Op.MAX);
                    shared.copyTo(Buf.of(got));
                }
                expected = size - 1 + thread;
            }
            case 3 -> {
                own.nonblocking()
                        .allReduce(Buf.of(mine), Buf.of(got), Op.MIN)
                        .toFuture()
                        .join();
                expected = thread;
            }
            case 4 -> {
                try (Comm fresh = own.split(0, -rank)) {
                    Arrays.fill(got, fresh.bcast(mine[0], 0));
                }
                expected = size - 1 + thread;
            }
            default -> {
                comm.bsend(Buf.of(mine), next, thread);
                comm.recv(Buf.of(got), previous, thread);
            }
        }
        same(IntStream.of(got).distinct().toArray(), new int[] {expected});
    }

    /** What a thread throws ends the job. */
    private static void inThreads(IntConsumer work) {
        IntStream.range(0, THREADS)
                .mapToObj(i -> (i % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> work.accept(i)))
                .toList()
                .forEach(ThreadCases::join);
    }

    static void awaitSleep(Thread thread) {
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
    }

    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
