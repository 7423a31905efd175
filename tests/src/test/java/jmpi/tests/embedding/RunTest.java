package jmpi.tests.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.MpiFile;
import jmpi.Op;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.ThreadLevel;
import jmpi.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@link Mpi#run}, in the tests' own JVM. */
@Timeout(60)
class RunTest {
    @Test
    void manyJobsRunAtOnceAndOneAfterAnother() {
        AtomicInteger right = new AtomicInteger();
        try (var callers = Executors.newCachedThreadPool()) {
            IntStream.rangeClosed(1, 6)
                    .mapToObj(size -> CompletableFuture.runAsync(
                            () -> {
                                for (int job = 0; job < 10; job++) {
                                    Mpi.run(
                                            size,
                                            mpi -> right.addAndGet(mpi.world().allReduce(1, Op.SUM) == size ? 1 : 0));
                                }
                            },
                            callers))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        assertThat(right).hasValue(10 * 21);
    }

    @ParameterizedTest
    @EnumSource(names = {"FUNNELED", "MULTIPLE"})
    void theFirstFailureEndsRanksWhateverTheyDo(ThreadLevel level) {
        IOException original = new IOException("disk full");
        CountDownLatch started = new CountDownLatch(6);
        AtomicInteger ended = new AtomicInteger();
        MpiException thrown = failureOf(() -> Mpi.run(7, level, mpi -> {
            if (mpi.world().rank() == 6) {
                started.await();
                throw original;
            }
            try {
                started.countDown();
                blockInItsOwnWay(mpi);
            } finally {
                ended.incrementAndGet();
            }
        }));
        assertThat(thrown).hasMessage("rank 6 of 7 failed: " + original).cause().isSameAs(original);
        assertThat(thrown.reason()).isEqualTo(Reason.PROCESS_FAILED);
        assertThat(thrown.worldRanks()).containsExactly(6);
        assertThat(ended).hasValue(6);
    }

    @Test
    void anAbortIsThrownEvenIfItsRankCatchesIt() {
        MpiException thrown = failureOf(() -> Mpi.run(3, mpi -> {
            if (mpi.world().rank() == 1) {
                assertThatThrownBy(() -> mpi.abort(3, "bad input")).isInstanceOf(MpiException.class);
            } else {
                mpi.world().barrier();
            }
        }));
        assertThat(thrown).hasMessage("rank 1 aborted the job: bad input");
        assertThat(thrown.reason()).isEqualTo(Reason.ABORTED);
        assertThat(thrown.worldRanks()).containsExactly(1);
    }

    @Test
    void aDeadlockIsThrownWithTheStallReport() {
        MpiException thrown = failureOf(() -> Mpi.run(5, mpi -> {
            Comm world = mpi.world();
            if (world.rank() == 3) {
                world.barrier();
            } else if (world.rank() < 3) {
                world.recv(Buf.of(new int[1]), (world.rank() + 1) % 3, 7);
            } else {
                world.probe(Comm.ANY_SOURCE, 1);
            }
        }));
        assertThat(thrown.reason()).isEqualTo(Reason.UNREACHABLE);
        assertThat(thrown)
                .hasMessageStartingWith("deadlock")
                .hasMessageContainingAll(
                        "ranks 0-2: in recv",
                        "tag 7",
                        "RunTest.java:",
                        "rank 3: in barrier",
                        "wait cycle: ranks 0 -> 1 -> 2 -> 0");
    }

    @Test
    void aSlowRankAndATimedWaitAreNoDeadlock() {
        AtomicInteger received = new AtomicInteger();
        Mpi.run(3, mpi -> {
            Comm world = mpi.world();
            if (world.rank() == 0) {
                Thread.sleep(1500);
                Request never = world.irecv(Buf.of(new int[1]), 1, 1);
                assertThat(never.waitFor(Duration.ofMillis(1500))).isEmpty();
                never.cancel();
            }
            received.addAndGet(world.bcast(1, 0));
        });
        assertThat(received).hasValue(3);
    }

    /** A system call for each of these pieces takes longer than a deadlock takes to find. */
    @Test
    void aSlowDiskIsNoDeadlock(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("sparse");
        int pieces = 3_000_000;
        Mpi.run(3, mpi -> {
            try (MpiFile file = mpi.world().open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                file.setView(0, Type.BYTE, Type.BYTE.resized(0, 2).commit());
                if (mpi.world().rank() == 0) {
                    file.nonblocking().writeAt(0, Buf.of(new byte[pieces])).waitFor();
                }
                mpi.world().barrier();
            }
        });
        assertThat(Files.size(path)).isEqualTo(2L * pieces - 1);
    }

    /** Rank 0 stays behind to finish closing the file, which the others close only once their waits have thrown. */
    @Test
    void aRankThatHasClosedAndIsStillSendingEndsTheWaitsForIt(@TempDir Path folder) {
        Mpi.run(5, mpi -> {
            Comm world = mpi.world();
            try (Comm pair = world.split(world.rank() % 4 == 0 ? 0 : 1, 0);
                    MpiFile _ =
                            world.open(folder.resolve("file"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                if (world.rank() == 0) {
                    world.bsend(Buf.of(new int[1 << 20]), 3, 0);
                    return;
                }
                MpiException thrown = failureOf(() -> {
                    switch (world.rank()) {
                        case 1 -> world.probe(0, 1);
                        case 4 -> pair.barrier();
                        default -> world.recv(Buf.of(new int[1]), 0, 1);
                    }
                });
                assertThat(thrown.reason()).isEqualTo(Reason.UNREACHABLE);
                if (world.rank() == 3) {
                    assertThat(world.recv(Buf.of(new int[1 << 20]), 0, 0).count())
                            .isEqualTo(1 << 20);
                }
            }
        });
    }

    @Test
    void interruptingTheCallerEndsTheJob() {
        Thread caller = Thread.currentThread();
        MpiException thrown = failureOf(() -> Mpi.run(2, mpi -> {
            if (mpi.world().rank() == 0) {
                caller.interrupt();
            }
            new CountDownLatch(1).await();
        }));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).hasMessageContaining("interrupted");
    }

    @Test
    void aBufferedSendThatNobodyReceivesFailsTheJob() {
        assertThat(failureOf(() -> Mpi.run(2, mpi -> {
                    if (mpi.world().rank() == 0) {
                        mpi.world().bsend(Buf.of(new byte[1 << 20]), 1, 9);
                    }
                })))
                .hasMessageContainingAll("rank 0", "tag 9");
    }

    @Test
    void anAllocatedBufferOutlivesItsJobButServesNoOther() {
        AtomicReference<SharedBuf> kept = new AtomicReference<>();
        Mpi.run(1, mpi -> kept.set(mpi.allocate(Type.INT, 1 << 20)));
        System.gc();
        assertThat(kept.get().segment().fill((byte) 1).get(ValueLayout.JAVA_BYTE, 1 << 21))
                .isOne();
        assertThat(failureOf(() -> Mpi.run(2, mpi -> mpi.world().bcast(kept.get(), 0))))
                .hasMessageContaining("allocated by another rank");
    }

    @Test
    void badCountsAreRefused() {
        for (int ranks : List.of(-1, 0, 1025)) {
            assertThat(failureOf(() -> Mpi.run(ranks, _ -> {}))).hasMessageContaining("from 1 to 1024");
        }
    }

    private static void blockInItsOwnWay(Mpi mpi) throws InterruptedException {
        Comm world = mpi.world();
        Buf data = mpi.allocate(Type.BYTE, 1 << 20);
        switch (world.rank()) {
            case 0 -> world.barrier();
            case 1 -> world.ssend(data, 5, 1);
            case 2, 3 -> {
                while (true) {
                    world.sendRecvReplace(data, 5 - world.rank(), 0, 5 - world.rank(), 0);
                }
            }
            case 4 -> {
                for (Request never = world.irecv(data, 0, 0); never.test().isEmpty(); ) {
                    Thread.yield();
                }
            }
            default -> new CountDownLatch(1).await();
        }
    }

    private static MpiException failureOf(Runnable job) {
        return catchThrowableOfType(MpiException.class, job::run);
    }
}
