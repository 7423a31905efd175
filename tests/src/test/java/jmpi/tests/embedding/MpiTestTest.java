package jmpi.tests.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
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
import org.junit.jupiter.api.io.CleanupMode;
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
    void processesShareEachTempDirWhichIsThenDeleted(@TempDir Path folder) throws IOException {
        Path list = folder.resolve("list");
        Files.writeString(Sharing.listOf(ProcessHandle.current()), "");
        try {
            EngineTestKit.engine("junit-jupiter")
                    .selectors(DiscoverySelectors.selectClass(Sharing.class))
                    .execute()
                    .testEvents()
                    .assertStatistics(tests -> tests.succeeded(1).failed(0));
        } finally {
            Files.move(Sharing.listOf(ProcessHandle.current()), list);
        }
        assertThat(Files.readAllLines(list))
                .hasSize(4)
                .allSatisfy(used -> assertThat(Path.of(used).getParent()).doesNotExist());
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

    static class Sharing {
        @TempDir
        static Path ofClass;

        @TempDir
        File ofInstance;

        private Path ofSetUp;

        /** Where the ranks tell the JVM that started them which folders they had. */
        static Path listOf(ProcessHandle starter) {
            return Path.of(System.getProperty("java.io.tmpdir"), "jmpi-temp-dirs-" + starter.pid());
        }

        @BeforeEach
        void setUp(@TempDir Path folder) {
            ofSetUp = folder;
        }

        @MpiTest(ranks = 5, processes = true)
        void everyRankSeesTheFilesOfAll(Comm world, @TempDir(cleanup = CleanupMode.ALWAYS) Path parameter)
                throws IOException {
            List<Path> folders = List.of(ofClass, ofInstance.toPath(), ofSetUp, parameter);
            for (Path folder : folders) {
                Files.createFile(folder.resolve("rank" + world.rank()));
            }
            world.barrier();
            assertThat(folders)
                    .allSatisfy(folder -> assertThat(folder.toFile().list()).hasSize(5));
            if (world.rank() == 0) {
                Files.write(
                        listOf(ProcessHandle.current().parent().orElseThrow()),
                        folders.stream().map(Path::toString).toList());
            }
        }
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
