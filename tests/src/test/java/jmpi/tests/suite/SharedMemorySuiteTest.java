package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import jmpi.tests.Job;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job suite over shared memory, and what holds for that transport alone. */
class SharedMemorySuiteTest extends JobSuite {
    @Override
    protected Job configure(Job job) {
        return job.env("JMPI_TRANSPORT", "shm");
    }

    @Test
    void defaultSettingsPrintNoWarning() {
        Class<?>[] groups = {MatchingCases.class, GroupSizeCases.class};
        assertThat(assertRan(jobOf(2, groups).run(), 2, groups).stderr()).isEmpty();
    }

    @Test
    void threadsAndCollectiveSegments() {
        run(3, job -> job.options("-Dsuite.level=MULTIPLE"), SegmentThreadCases.class);
    }

    @Test
    void aStalledWriterIsNoDeadlock() {
        run(2, job -> {}, StalledWriterCases.class);
    }

    /** Two ranks have a core each, and so a receiver first waits for its sender. */
    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void nativeBuffersAreCopiedOnceByTheKernel(int ranks) {
        run(ranks, job -> job.options("-Dsuite.attaches=true"), CrossMemoryCases.class);
    }

    @Test
    void aSendThatWasAbandonedAtCloseIsNotRead(@TempDir Path folder) {
        Job.of(2, Abandoner.class, folder.resolve("reused").toString()).run().assertSuccess();
    }

    /** A seccomp filter forbids it here, as some container runtimes' do. */
    @Test
    void nativeBuffersGoByPipelineWhereTheKernelRefuses(@TempDir Path folder) {
        String filter = folder.resolve("no-attach").toString();
        Job.command(Needs.program("gcc"), "-o", filter, "tests/src/test/c/no-attach.c")
                .run()
                .assertSuccess();
        run(3, job -> job.under(filter), CrossMemoryCases.class, LifetimeCases.class);
    }

    @Test
    void needsNoneOfTheFlagsThatJmpirunPasses() {
        Class<?>[] groups = {TransferCases.class, OperationCases.class, AtomicCases.class, RepeatCases.class};
        Job job = Job.jmpirun(Stream.concat(
                        Stream.of(
                                "-np",
                                "3",
                                Path.of(System.getProperty("java.home"), "bin/java")
                                        .toString(),
                                "-cp",
                                System.getProperty("java.class.path"),
                                Cases.class.getName(),
                                "1"),
                        Stream.of(groups).map(Class::getName))
                .toArray(String[]::new));
        assertRan(job.run(), 3, groups);
    }

    @Test
    void runsWithEightMegabytesOfDevShm() {
        String[] wrapper = {
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o size=8m tmpfs /dev/shm && exec \"$@\"",
            "sh"
        };
        Needs.toRun("mount namespaces", wrapper);
        run(3, job -> job.under(wrapper), TransferCases.class);
    }
}
