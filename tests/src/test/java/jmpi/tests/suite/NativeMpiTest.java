package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jmpi.tests.Job;
import jmpi.tests.SiteMpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs, on each C MPI, one job with a rank in C, whose Java ranks then run jmpi's main cases over that MPI. */
class NativeMpiTest {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MPICH_OF_PYTHON")
    void aMixedJobWorksAndCarriesTheMainCases(SiteMpi site, @TempDir Path folder) {
        Path peer = folder.resolve("peer");
        site.compile(Path.of("tests/src/test/c/native-peer.c"), peer);
        boolean isThorough = site == SiteMpi.MPICH;
        Class<?>[] groups = isThorough
                ? new Class<?>[] {
                    TransferCases.class,
                    MatchingCases.class,
                    RequestCases.class,
                    CollectiveCases.class,
                    LifetimeCases.class,
                    WindowCases.class
                }
                : new Class<?>[] {TransferCases.class, RequestCases.class};
        int ranks = isThorough ? 5 : 3;
        Job job = JobSuite.jobOf(
                (count, _, arguments) -> site.java(
                        count,
                        NativeCalls.class,
                        Stream.concat(Stream.of(arguments), Stream.of(":", "-n", "1", peer.toString()))
                                .toArray(String[]::new)),
                ranks,
                groups);
        JobSuite.assertRan(
                job.options("-Djmpi.transport=mpi", "-Dsuite.exhaust=" + isThorough)
                        .run(),
                ranks,
                groups);
    }

    @Test
    void waitsForARankThatHasClosedAreRefused() {
        for (String transport : List.of("mpi", "auto")) {
            Job job = SiteMpi.MPICH.java(2, StartOrder.class, "c", "leaver").env("JMPI_TRANSPORT", transport);
            assertThat(job.run().assertSuccess().lines()).containsExactly(EarlyLeaver.DONE, EarlyLeaver.DONE);
        }
    }
}
