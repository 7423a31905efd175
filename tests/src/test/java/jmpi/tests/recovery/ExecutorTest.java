package jmpi.tests.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.Future.State.CANCELLED;
import static java.util.concurrent.Future.State.FAILED;
import static java.util.concurrent.Future.State.SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.io.NotSerializableException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.MpiExecutor;
import jmpi.Op;
import jmpi.ThreadLevel;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The executor's contract on ranks that are threads, and its retries on processes that die. */
@Timeout(180)
class ExecutorTest {
    /** Tasks on ranks that are threads share these with their manager. */
    private static final Semaphore GATE = new Semaphore(0);

    private static final BlockingQueue<Thread> RUNNERS = new LinkedBlockingQueue<>();

    /** Its tasks kill their workers. */
    static final class DeadlyFarm {
        public static void main(String[] args) throws Exception {
            try (Mpi mpi = Mpi.init()) {
                if (args[0].equals("spawn")) {
                    MpiExecutor.spawn(mpi, 2, pool -> manage(pool, args[1], true));
                } else {
                    MpiExecutor.run(mpi.world(), pool -> manage(pool, args[1], false));
                }
            }
        }

        private static void manage(MpiExecutor pool, String marker, boolean areReplaced) throws Exception {
            List<CompletableFuture<Integer>> squares = IntStream.range(0, 200)
                    .mapToObj(n -> pool.submit(() -> n == 50 && new File(marker).createNewFile() ? die() : n * n))
                    .toList();
            assertThat(squares.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(199 * 200 * 399 / 6);
            pool.setRetries(1);
            assertThatThrownBy(pool.submit(DeadlyFarm::die)::get)
                    .cause()
                    .isInstanceOf(MpiException.class)
                    .hasMessageContaining("after 2 workers died");
            assertThat(pool.submit(() -> 1).get()).isOne();
            assertThatThrownBy(pool.submit(DeadlyFarm::die)::get)
                    .hasMessageContaining(areReplaced ? "after 2 workers died" : "no worker is left");
        }

        private static int die() {
            Runtime.getRuntime().halt(9);
            return 0;
        }
    }

    /** Two of its tasks kill every worker that they get, and the others use a library that keeps a thread. */
    static final class UntidyFarm {
        private static final ExecutorService LIBRARY = Executors.newFixedThreadPool(1);

        public static void main(String[] args) throws Exception {
            int deadly = Integer.parseInt(args[1]);
            try (Mpi mpi = Mpi.init()) {
                if (args[0].equals("spawn")) {
                    MpiExecutor.spawn(mpi, 1, pool -> manage(pool, deadly));
                } else {
                    MpiExecutor.run(mpi.world(), pool -> manage(pool, deadly));
                }
            }
        }

        private static void manage(MpiExecutor pool, int deadly) throws Exception {
            List<CompletableFuture<Integer>> results = IntStream.range(0, 40)
                    .mapToObj(n -> pool.submit(() -> {
                        Thread.sleep(20);
                        return n < deadly
                                ? DeadlyFarm.die()
                                : LIBRARY.submit(() -> n).get();
                    }))
                    .toList();
            for (int n = 0; n < results.size(); n++) {
                if (n < deadly) {
                    assertThatThrownBy(results.get(n)::join).hasMessageContaining("the task was given up");
                } else {
                    assertThat(results.get(n).join()).isEqualTo(n);
                }
            }
            assertThat(pool.submit(() -> LIBRARY.submit(() -> 1).get()).get()).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"run,5,2,3", "spawn,1,0,0", "run,1,0,0"})
    void badTasksCostNoOthersAndLeftoverThreadsEnd(String mode, int ranks, int deadly, int deaths) {
        JobResult result = Job.of(ranks, UntidyFarm.class, mode, Integer.toString(deadly))
                .options("--keep-going", "-XX:TieredStopAtLevel=1")
                .run()
                .assertSuccess();
        assertThat(result.stderr().lines().filter(line -> line.endsWith("the job goes on")))
                .hasSize(deaths);
        assertThat(result.stderr()).containsOnlyOnce("ends the threads that tasks left: [pool-");
    }

    @ParameterizedTest
    @CsvSource({"run,5,4", "spawn,1,5"})
    void aDeadWorkersTaskIsRetriedABoundedNumberOfTimes(String mode, int ranks, int deaths, @TempDir Path folder) {
        JobResult result = Job.of(ranks, DeadlyFarm.class, mode, folder + "/died")
                .options("--keep-going")
                .run()
                .assertSuccess();
        assertThat(result.stderr().lines()).hasSize(deaths).allMatch(line -> line.endsWith("the job goes on"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void itIsAnExecutorService(int ranks) {
        Mpi.run(
                ranks,
                mpi -> MpiExecutor.run(mpi.world(), pool -> {
                    List<MpiExecutor.Task<String>> whoAmI = Collections.nCopies(
                            100, () -> Thread.currentThread().getName());
                    assertThat(pool.invokeAll(whoAmI).stream()
                                    .map(Future::resultNow)
                                    .distinct())
                            .hasSize(Math.max(1, ranks - 1))
                            .allMatch(name -> name.contains("rank"));
                    byte[] large = new byte[3 << 20];
                    assertThat(pool.submit(() -> large).get()).isEqualTo(large).isNotSameAs(large);
                    assertThat(pool.submit(() -> (String) null).get()).isNull();
                    assertThat(pool.invokeAny(List.<MpiExecutor.Task<Integer>>of(ExecutorTest::failRemotely, () -> 7)))
                            .isEqualTo(7);
                    assertThatThrownBy(pool.submit(ExecutorTest::failRemotely)::get)
                            .isInstanceOf(ExecutionException.class)
                            .cause()
                            .isInstanceOf(IOException.class)
                            .hasStackTraceContaining("failRemotely");
                    assertThatThrownBy(pool.submit(() -> new Object())::get)
                            .hasCauseInstanceOf(NotSerializableException.class);
                    Callable<Integer> local = () -> 1;
                    assertThatThrownBy(() -> pool.submit(local))
                            .isInstanceOf(RejectedExecutionException.class)
                            .hasMessageContaining("MpiExecutor.Task");
                    Future<Integer> last = pool.submit(() -> 2);
                    pool.close();
                    assertThat(last.resultNow()).isEqualTo(2);
                    assertThatThrownBy(() -> pool.submit(() -> 3)).isInstanceOf(RejectedExecutionException.class);
                }));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void everyCallTakesALambda(int ranks) {
        farm(ranks, pool -> {
            int six = 6;
            assertThat(pool.submit(() -> Thread.sleep(six)).get()).isNull();
            assertThatThrownBy(pool.submit(() -> {
                        var _ = failRemotely();
                    })::get)
                    .hasCauseInstanceOf(IOException.class);
            int[] box = {0};
            assertThat(pool.submit(() -> box[0] = six, box).get()).containsExactly(6);
            assertThat(pool.invokeAll(List.of(() -> six, () -> 7)))
                    .map(Future::resultNow)
                    .containsExactly(6, 7);
            assertThat(pool.invokeAll(List.of(() -> six), 1, TimeUnit.HOURS))
                    .map(Future::resultNow)
                    .containsExactly(6);
            assertThat((Object) pool.invokeAny(List.of(() -> six))).isEqualTo(6);
            assertThat((Object) pool.invokeAny(List.of(() -> six), 1, TimeUnit.HOURS))
                    .isEqualTo(6);
            CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
            Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> uncaught.complete(failure));
            pool.execute(() -> failRemotely());
            assertThat(uncaught.get()).hasMessage("no such input");
            ExecutorService plain = pool;
            assertThat(plain.submit((MpiExecutor.Task<Integer>) () -> six).get())
                    .isEqualTo(6);
            assertThat(plain.submit((MpiExecutor.Action) () -> {}, "done").get())
                    .isEqualTo("done");
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void aCompletionServiceGivesEveryFutureOnceItIsDone(int ranks) {
        farm(ranks, pool -> {
            CompletionService<String> service = new ExecutorCompletionService<>(pool);
            List<Future<String>> futures = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                futures.add(service.submit(
                        (MpiExecutor.Task<String>) () -> Thread.currentThread().getName()));
            }
            futures.add(service.submit((MpiExecutor.Action) () -> {}, "rank"));
            for (int i = futures.size(); i > 0; i--) {
                Future<String> done = service.take();
                assertThat(futures.remove(done)).isTrue();
                assertThat(done.resultNow()).contains("rank");
            }
            service.submit((MpiExecutor.Action) ExecutorTest::failRemotely, "");
            assertThat(service.take().exceptionNow()).hasMessage("no such input");
            assertThat(service.poll()).isNull();
        });
    }

    @Test
    void aTaskThatCannotTravelIsToldWhichCallWorks() {
        farm(2, pool -> {
            ExecutorService plain = pool;
            Object local = new Object();
            rejected(() -> plain.submit(() -> {}), "on a variable of the type MpiExecutor");
            rejected(() -> new ExecutorCompletionService<>(pool).submit(() -> 1), "the type MpiExecutor.Task");
            rejected(() -> CompletableFuture.supplyAsync(() -> 1, pool), "call MpiExecutor.submit");
            rejected(() -> CompletableFuture.runAsync((MpiExecutor.Action) () -> {}, pool), "call MpiExecutor.submit");
            rejected(() -> pool.execute(new FutureTask<>(() -> 1)), "call MpiExecutor.submit");
            rejected(() -> pool.execute(new Thread()), "java.lang.Thread, is not Serializable");
            rejected(() -> pool.submit(local::hashCode), "NotSerializableException: java.lang.Object");
        });
    }

    @Test
    void aFutureThatIsDoneHoldsNoTask() {
        farm(2, pool -> {
            byte[] input = new byte[1 << 20];
            Future<Boolean> blocker = pool.submit(() -> GATE.tryAcquire(1, TimeUnit.MINUTES));
            List<CompletableFuture<Integer>> futures = List.of(
                    pool.submit(() -> input.length),
                    pool.submit(() -> input.length + failRemotely()),
                    pool.submit(() -> input.length));
            List<WeakReference<Object>> tasks = new ArrayList<>();
            Field bytes = futures.getFirst().getClass().getDeclaredField("bytes");
            bytes.setAccessible(true);
            for (Future<Integer> future : futures) {
                tasks.add(new WeakReference<>(requireNonNull(bytes.get(future))));
            }
            assertThat(futures.getLast().cancel(true)).isTrue();
            GATE.release();
            assertThat(blocker.get()).isTrue();
            // A last task pushes the others out of the engine's reused transfers.
            assertThat(pool.submit(() -> 1).get()).isOne();
            pool.close();
            System.gc();
            assertThat(tasks).allMatch(task -> task.refersTo(null));
            assertThat(futures).map(Future::state).containsExactly(SUCCESS, FAILED, CANCELLED);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aTaskHoldsNoLockAndLeavesNoInterrupt(int ranks) {
        Mpi.run(
                ranks,
                ThreadLevel.MULTIPLE,
                mpi -> MpiExecutor.run(mpi.world(), pool -> {
                    Future<Boolean> waiting = pool.submit(() -> {
                        RUNNERS.put(Thread.currentThread());
                        return GATE.tryAcquire(10, TimeUnit.SECONDS);
                    });
                    Thread runner = RUNNERS.take();
                    assertThat(mpi.self().allReduce(7, Op.SUM)).isEqualTo(7);
                    GATE.release();
                    assertThat(waiting.get()).isTrue();
                    pool.submit(() -> Thread.currentThread().interrupt()).get();
                    assertThat(pool.submit(Thread::interrupted).get()).isFalse();
                    // As a task's own watchdog does, when it fires late.
                    runner.interrupt();
                    assertThat(pool.submit(Thread::interrupted).get()).isFalse();
                }));
    }

    @Test
    void theManagersExceptionReachesItsRankAndTheWorkersReturn() {
        AtomicInteger returned = new AtomicInteger();
        Mpi.run(5, mpi -> {
            try {
                MpiExecutor.run(mpi.world(), _ -> failRemotely());
                returned.incrementAndGet();
            } catch (IOException e) {
                assertThat(mpi.world().rank()).isZero();
            }
            mpi.world().barrier();
        });
        assertThat(returned).hasValue(4);
    }

    private static void farm(int ranks, MpiExecutor.Manager<Exception> manager) {
        Mpi.run(ranks, mpi -> MpiExecutor.run(mpi.world(), manager));
    }

    private static void rejected(ThrowingCallable call, String advice) {
        assertThatThrownBy(call).isInstanceOf(RejectedExecutionException.class).hasMessageContaining(advice);
    }

    private static int failRemotely() throws IOException {
        throw new IOException("no such input");
    }
}
