package jmpi.tests.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Counter;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.SharedBuf;
import jmpi.Type;
import jmpi.tests.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@link Mpi#join}, with several ranks in one JVM. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JoinTest {
    @Test
    void ranksOfOneJvmJoinJobAfterJob() {
        main(new String[] {"[shm]"});
    }

    @Test
    void theyUseUcxBetweenHosts() {
        Job.java(JoinTest.class, "[shm, tcp")
                .env("JMPI_INTERFACE", "lo")
                .env("JMPI_PRETEND_HOSTS", "a,a,b,b,b")
                .run()
                .assertSuccess();
    }

    /** The argument is how the list of transports starts. */
    static void main(String[] args) {
        for (int job = 0; job < 3; job++) {
            assertThat(together(5, (rank, exchange) -> {
                        try (Mpi mpi = Mpi.join(rank, 5, exchange);
                                SharedBuf data = mpi.allocate(Type.LONG, 100_000)) {
                            data.asLongBuffer().put(99_999, rank);
                            mpi.world().allReduce(data, Op.SUM);
                            assertThat(mpi.statistics().get(Counter.DIRECT_COLLECTIVES))
                                    .isPositive();
                            return data.asLongBuffer().get(99_999) + " "
                                    + mpi.statistics().transports();
                        }
                    }))
                    .allMatch(result -> result.startsWith("10 " + args[0]));
        }
        assertThat(together(5, (rank, exchange) -> {
                    try (Mpi mpi = Mpi.join(rank, 5, exchange)) {
                        if (rank == 3) {
                            mpi.abort(1, "enough");
                        }
                        return mpi.world().probe(Comm.ANY_SOURCE, 0).toString();
                    }
                }))
                .containsOnly("ABORTED rank 3 aborted the job: enough");
        failEachExchange();
    }

    /** One rank's call throws, before or after it has delivered its text. The jobs run at the same time. */
    private static void failEachExchange() {
        AtomicInteger calls = new AtomicInteger();
        together(5, (rank, exchange) -> {
            Mpi.join(rank, 5, text -> {
                        calls.addAndGet(rank == 0 ? 1 : 0);
                        return exchange.allGather(text);
                    })
                    .close();
            return "";
        });
        assertThat(calls.get()).isBetween(2, 5);
        List<CompletableFuture<List<String>>> jobs = new ArrayList<>();
        for (int call = 1; call <= calls.get(); call++) {
            for (boolean delivers : new boolean[] {false, true}) {
                int failing = call;
                int victim = jobs.size() % 5;
                jobs.add(CompletableFuture.supplyAsync(
                        () -> together(
                                5,
                                (rank, exchange) -> awaitAnybody(
                                        rank, rank == victim ? failAt(failing, delivers, exchange) : exchange)),
                        task -> Thread.ofPlatform().daemon().start(task)));
            }
        }
        for (CompletableFuture<List<String>> job : jobs) {
            assertThat(job.join())
                    .hasSize(5)
                    .allSatisfy(result -> assertThat(result).contains("allGather threw java.io.IOException: lost"));
        }
    }

    private static Mpi.AllGather failAt(int call, boolean delivers, Mpi.AllGather exchange) {
        AtomicInteger calls = new AtomicInteger();
        return text -> {
            if (calls.incrementAndGet() != call) {
                return exchange.allGather(text);
            }
            if (delivers) {
                exchange.allGather(text);
            }
            throw new IOException("lost");
        };
    }

    private static String awaitAnybody(int rank, Mpi.AllGather exchange) {
        try (Mpi mpi = Mpi.join(rank, 5, exchange)) {
            return mpi.world().probe(Comm.ANY_SOURCE, 0).toString();
        }
    }

    @Test
    void anExchangeThatStaysBrokenEndsAtTheDeadline() {
        assertThat(Job.java(Unheard.class)
                        .env("JMPI_JOIN_TIMEOUT", "1")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly(
                        "cannot join the job: after 1 s (JMPI_JOIN_TIMEOUT), allGather still waits for a rank that has failed or has not come",
                        "interrupted false");
    }

    static final class Unheard {
        static void main() {
            try {
                Mpi.join(0, 2, _ -> new SynchronousQueue<String[]>().take());
            } catch (MpiException e) {
                System.out.println(e.getMessage());
            }
            System.out.println("interrupted " + Thread.interrupted());
        }
    }

    @Test
    void aRankThatHasClosedIsGoneThoughItsJvmLives() {
        assertThat(together(2, (rank, exchange) -> {
                    try (Mpi mpi = Mpi.join(rank, 2, exchange)) {
                        return rank == 1
                                ? "left"
                                : mpi.world().recv(Buf.of(new int[1]), 1, 0).toString();
                    }
                }))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("UNREACHABLE").contains("world rank 1"),
                        second -> assertThat(second).isEqualTo("left"));
    }

    @Test
    void mistakesAreThrownOnEveryRank() {
        assertThat(together(
                        3, (rank, exchange) -> Mpi.join(rank / 2, 3, exchange).toString()))
                .allMatch(result -> result.contains("two ranks have joined as rank 0"));
        assertThat(together(
                        3,
                        (rank, exchange) ->
                                Mpi.join(rank, 3 + rank / 2, exchange).toString()))
                .allMatch(result -> result.matches(".*(a job of 4 ranks).*"));
    }

    @Test
    void aBadExchangeIsNamed() {
        IOException down = new IOException("down");
        assertThatThrownBy(() -> Mpi.join(0, 2, _ -> {
                    throw down;
                }))
                .hasMessageContaining("allGather threw")
                .cause()
                .isSameAs(down);
        assertThatThrownBy(() -> Mpi.join(0, 2, text -> new String[] {text, null}))
                .hasMessageContaining("no rank of this version");
        String[] first = new String[1];
        assertThatThrownBy(() -> Mpi.join(0, 1, text -> new String[] {first[0] = first[0] == null ? text : first[0]}))
                .hasMessageContaining("each call must be an exchange of its own");
        assertThatThrownBy(() -> Mpi.join(2, 2, _ -> null)).hasMessageContaining("less than size");
    }

    /** Returns what each rank's thread returned or threw. */
    private static List<String> together(int size, BiFunction<Integer, Mpi.AllGather, String> program) {
        String[] texts = new String[size];
        CyclicBarrier barrier = new CyclicBarrier(size);
        try (var threads = Executors.newCachedThreadPool()) {
            return IntStream.range(0, size)
                    .mapToObj(rank -> CompletableFuture.supplyAsync(
                            () -> {
                                try {
                                    return program.apply(rank, text -> {
                                        texts[rank] = text;
                                        barrier.await();
                                        String[] all = Arrays.copyOf(texts, size);
                                        barrier.await();
                                        return all;
                                    });
                                } catch (MpiException e) {
                                    return e.reason() + " " + e.getMessage();
                                }
                            },
                            threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        }
    }
}
