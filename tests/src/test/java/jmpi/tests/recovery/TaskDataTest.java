package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Mpi;
import jmpi.MpiExecutor;
import jmpi.tests.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the executor does for real data: shared values, initialisers, lazy maps and records. */
@Timeout(180)
class TaskDataTest {
    /** Tasks on ranks that are threads share these with their manager. */
    private static final Map<Thread, Integer> DECODED = new ConcurrentHashMap<>();

    private static final Map<Thread, Integer> INITIALIZED = new ConcurrentHashMap<>();
    private static final Semaphore GATE = new Semaphore(0);

    private static final class Table implements Serializable {
        private static final long serialVersionUID = 1;

        final int[] numbers = IntStream.range(0, 100_000).toArray();

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            DECODED.merge(Thread.currentThread(), 1, Integer::sum);
        }
    }

    private record Point(int x, Optional<String> label) {}

    private record Shift(List<Point> points) implements Callable<Point> {
        @Override
        public Point call() {
            return new Point(points.getFirst().x + 1, points.getLast().label);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void aSharedValueAndAnInitialiserReachEachWorkerOnce(int ranks) {
        DECODED.clear();
        INITIALIZED.clear();
        farm(ranks, pool -> {
            pool.initializeWorkers(() -> INITIALIZED.merge(Thread.currentThread(), 1, Integer::sum));
            MpiExecutor.Shared<Table> table = pool.share(new Table());
            MpiExecutor.Shared<List<MpiExecutor.Shared<Table>>> nested = pool.share(List.of(table));
            MpiExecutor.Shared<Thread> own = pool.perWorker(Thread::currentThread);
            table.get().numbers[7] = -1;
            List<CompletableFuture<Integer>> results = IntStream.range(0, 200)
                    .mapToObj(n ->
                            pool.submit(() -> nested.get().getFirst().get().numbers[n] * INITIALIZED.get(own.get())))
                    .toList();
            table.close();
            nested.close();
            assertThat(results.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(199 * 100);
            assertThat(DECODED).isNotEmpty().isEqualTo(INITIALIZED);
            assertThatThrownBy(() -> pool.submit(() -> table.get().numbers[0]))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("closed");
            assertThatThrownBy(own::get).hasMessageContaining("only in its tasks");

            pool.initializeWorkers(() -> Integer.parseInt("x"));
            assertThatThrownBy(pool.submit(() -> 1)::join).hasRootCauseInstanceOf(NumberFormatException.class);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void aMapIsLazyAndInOrderAndFailsInPlace(int ranks) {
        farm(ranks, pool -> {
            AtomicInteger read = new AtomicInteger();
            try (Stream<Point> points =
                    pool.map(Stream.generate(read::getAndIncrement), n -> new Point(n, Optional.empty()))) {
                assertThat(points.limit(100_000).mapToInt(Point::x).toArray())
                        .isEqualTo(IntStream.range(0, 100_000).toArray());
            }
            assertThat(read.get()).isLessThan(100_000 + 4 * 4 * 4096);

            // The slow inputs come when batches have grown, and so one of those is cut short.
            assertThat(pool.map(IntStream.range(0, 5000).boxed(), n -> {
                                Thread.sleep(n / 10 == 400 ? 20 : 0);
                                return n;
                            })
                            .toList())
                    .isEqualTo(IntStream.range(0, 5000).boxed().toList());

            List<Integer> before = new ArrayList<>();
            assertThatThrownBy(() -> pool.map(IntStream.range(0, 5000).boxed(), n -> n / (3000 - n))
                            .forEach(before::add))
                    .isInstanceOf(CompletionException.class)
                    .hasCauseInstanceOf(ArithmeticException.class);
            assertThat(before).hasSize(3000);
            assertThat(pool.submit(new Shift(List.of(new Point(1, Optional.of("a")))))
                            .get())
                    .isEqualTo(new Point(2, Optional.of("a")));
        });
    }

    @Test
    void anUnorderedMapDoesNotWaitForItsFirstInput() {
        farm(3, pool -> {
            List<Integer> seen = new ArrayList<>();
            pool.mapUnordered(IntStream.range(0, 1000).boxed(), n -> {
                        GATE.acquire(n == 0 ? 1 : 0);
                        return n;
                    })
                    .forEach(n -> {
                        seen.add(n);
                        GATE.release(seen.size() == 999 ? 1 : 0);
                    });
            assertThat(Set.copyOf(seen)).hasSize(1000);
            assertThat(seen.getLast()).isZero();
        });
    }

    @Test
    void aMapTakesEachItemAsItWasAndKeepsTheResultsBeforeABadOne() {
        farm(3, pool -> {
            int[] reused = new int[1];
            MpiExecutor.Shared<int[]> scratch = pool.perWorker(() -> new int[1]);
            MpiExecutor.Shared<Integer> factor = pool.share(2);
            Stream<Map.Entry<int[], MpiExecutor.Shared<Integer>>> inputs = IntStream.range(0, 3000)
                    .mapToObj(n -> {
                        reused[0] = n;
                        return new AbstractMap.SimpleEntry<>(reused, factor);
                    });
            assertThat(pool.map(inputs, input -> {
                                scratch.get()[0] =
                                        input.getKey()[0] * input.getValue().get();
                                return scratch.get();
                            })
                            .mapToInt(result -> result[0])
                            .toArray())
                    .isEqualTo(IntStream.range(0, 3000).map(n -> 2 * n).toArray());

            IntFunction<Object> spoilt = (IntFunction<Object> & Serializable) n -> n == 2000 ? new Object() : n;
            for (Stream<Object> results : List.of(
                    pool.<Object, Object>map(IntStream.range(0, 3000).mapToObj(spoilt), n -> n),
                    pool.<Integer, Object>map(IntStream.range(0, 3000).boxed(), spoilt::apply))) {
                List<Object> before = new ArrayList<>();
                assertThatThrownBy(() -> results.forEach(before::add))
                        .hasRootCauseInstanceOf(NotSerializableException.class);
                assertThat(before).hasSize(2000);
            }
        });
    }

    @Test
    void shuttingDownEndsAMapAndGivesBackTasksThatStillRun() {
        List<Runnable> left = new ArrayList<>();
        List<CompletableFuture<String>> futures = new ArrayList<>();
        farm(2, pool -> {
            MpiExecutor.Shared<String> text = pool.share("kept");
            Stream<Integer> results = pool.map(Stream.of(0, 1, 2), n -> {
                GATE.acquire(n == 1 ? 1 : 0);
                return n;
            });
            assertThatThrownBy(() -> results.forEach(n -> {
                        if (n == 0) {
                            futures.add(pool.submit(() -> text.get()));
                            left.addAll(pool.shutdownNow());
                            GATE.release();
                        }
                    }))
                    .isInstanceOf(CancellationException.class);
        });
        GATE.drainPermits();
        assertThat(left).hasSize(1).first().satisfies(Runnable::run);
        assertThat(futures.getFirst()).isCompletedWithValue("kept");
    }

    /** Each step alone would fill the heap if what it sends were kept. */
    static final class LittleHeap {
        public static void main(String[] args) throws Exception {
            try (Mpi mpi = Mpi.init()) {
                MpiExecutor.spawn(mpi, 2, pool -> {
                    double[] array = new double[1 << 20];
                    assertThat(IntStream.range(0, 20).mapToObj(_ -> pool.submit(() -> array.length)).toList().stream()
                                    .mapToInt(CompletableFuture::join)
                                    .sum())
                            .isEqualTo(20 << 20);
                    for (int round = 0; round < 20; round++) {
                        try (MpiExecutor.Shared<double[]> shared = pool.share(array)) {
                            assertThat(pool.map(Stream.of(1, 2, 3), n -> n + shared.get()[n])
                                            .toList())
                                    .containsExactly(1.0, 2.0, 3.0);
                        }
                    }
                    MpiExecutor.Shared<ExecutorService> library = pool.perWorker(() -> Executors.newFixedThreadPool(1));
                    MpiExecutor.Shared<String> greeting = pool.share("after a death");
                    pool.setRetries(0);
                    assertThatThrownBy(pool.submit(() ->
                                    Runtime.getRuntime().halt(greeting.get().length()))::join)
                            .hasMessageContaining("died");
                    pool.setRetries(2);
                    pool.map(
                                    Stream.of(1, 2, 3, 4, 5, 6),
                                    _ -> library.get().submit(greeting::get).get())
                            .distinct()
                            .forEach(System.out::println);
                });
            }
        }
    }

    @Test
    void aPoolRunsUnderPlainJavaInALittleHeap() {
        assertThat(Job.java(LittleHeap.class)
                        .options("-Xmx96m")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("after a death");
    }

    private static void farm(int ranks, MpiExecutor.Manager<Exception> manager) {
        Mpi.run(ranks, mpi -> MpiExecutor.run(mpi.world(), manager));
    }
}
