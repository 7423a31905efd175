package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.io.NotSerializableException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.MpiExecutor;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The executor's contract on ranks that are threads, and its retries on processes that die. */
@Timeout(180)
class ExecutorTest {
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

    private static int failRemotely() throws IOException {
        throw new IOException("no such input");
    }
}
