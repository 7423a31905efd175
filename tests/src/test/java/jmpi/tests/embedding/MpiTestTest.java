package jmpi.tests.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.junit.MpiTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** {@link MpiTest}, and what JUnit reports when ranks fail. */
class MpiTestTest {
    private static int preparations;

    @BeforeEach
    void prepare() {
        preparations++;
    }

    @MpiTest(ranks = {1, 2, 5})
    void ranksGetTheirOwnArgumentsBesideJunits(Mpi mpi, @TempDir Path folder, Comm world) throws Exception {
        assertThat(mpi.world()).isSameAs(world);
        Files.createFile(folder.resolve("rank" + world.rank()));
        world.barrier();
        assertThat(folder.toFile().list()).hasSize(world.size());
    }

    @MpiTest(ranks = 3, processes = true)
    void processesAreApartAndHaveALifecycleEach(Comm world) {
        long pid = ProcessHandle.current().pid();
        assertThat(world.allReduce(pid, Op.MAX)).isGreaterThan(world.allReduce(pid, Op.MIN));
        assertThat(preparations).isOne();
    }

    @Test
    void aFailureIsReportedAsTheRanksOwn() {
        Map<String, Throwable> failures = EngineTestKit.engine("junit-jupiter")
                .selectors(DiscoverySelectors.selectClass(Failing.class))
                .execute()
                .testEvents()
                .finished()
                .stream()
                .collect(Collectors.toMap(
                        event -> event.getTestDescriptor()
                                .getLegacyReportingName()
                                .replaceAll("\\(.*", ""),
                        event -> event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow()));
        for (String test : List.of("asserts", "assertsInAProcess")) {
            assertThat(failures.get(test))
                    .hasMessage("rank 1 of 3: expected: <0> but was: <1>")
                    .isInstanceOfSatisfying(AssertionFailedError.class, failure -> {
                        assertThat(failure.getActual().getValue()).isEqualTo(1);
                        assertThat(failure.getStackTrace())
                                .anyMatch(frame -> frame.getMethodName().equals("asserts"));
                    });
        }
        for (String test : List.of("hangs", "hangsInAProcess")) {
            assertThat(failures.get(test))
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContainingAll("did not end within", "\n  rank");
        }
        assertThat(failures.get("throwsAnException")).hasRootCauseInstanceOf(NumberFormatException.class);
        assertThat(failures.get("exits")).isInstanceOf(MpiException.class).hasMessageContaining("status 7");
        assertThat(failures.get("assumes")).isInstanceOf(TestAbortedException.class);
    }

    /** Surefire passes over nested classes, so only the test above runs these. */
    static class Failing {
        @MpiTest(ranks = 3)
        void asserts(Comm world) {
            assertEquals(0, world.rank() % 2);
            world.barrier();
        }

        @MpiTest(ranks = 3, processes = true)
        void assertsInAProcess(Comm world) {
            asserts(world);
        }

        @MpiTest(timeoutSeconds = 1)
        void hangs() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @MpiTest(ranks = 1, timeoutSeconds = 2, processes = true)
        void hangsInAProcess() throws InterruptedException {
            hangs();
        }

        @MpiTest
        void throwsAnException() {
            Integer.parseInt("x");
        }

        @MpiTest(ranks = 1, processes = true)
        void exits() {
            System.exit(7);
        }

        @MpiTest
        void assumes(Comm world) {
            assumeTrue(world.rank() == 0);
        }
    }
}
