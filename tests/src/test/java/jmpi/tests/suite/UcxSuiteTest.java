package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import jmpi.tests.Job;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;

/** The job suite with the newest UCX between every pair of ranks. */
class UcxSuiteTest extends JobSuite {
    @Override
    protected Job configure(Job job) {
        return UcxVersion.CONDA_FORGE.onLoopback(job).env("JMPI_TRANSPORT", "ucx");
    }

    @Test
    void theOldestUcxCarriesEveryKindOfCall() {
        run(
                5,
                UcxVersion.SYSTEM::onLoopback,
                TransferCases.class,
                MatchingCases.class,
                RequestCases.class,
                CollectiveCases.class,
                DatatypeCases.class,
                NonblockingCases.class,
                WindowCases.class,
                LockCases.class,
                AtomicCases.class,
                LifetimeCases.class,
                ErrorCases.class);
    }

    @Test
    void registrationsStayWithinTheirCaps() {
        Consumer<Job> capped = job -> job.env("JMPI_RCACHE_MAX_ENTRIES", "" + CappedCases.MAX_ENTRIES)
                .env("JMPI_MAX_PINNED", "" + CappedCases.MAX_PINNED_BYTES);
        // It is common advice, and would turn one of these cases' null checks into a crash.
        Consumer<Job> handling = capped.andThen(job -> job.env("UCX_HANDLE_ERRORS", "bt"));
        assertThat(run(2, handling, PinningCases.class, LargeWindowCases.class, CappedCases.class)
                        .stderr())
                .hasLineCount(1)
                .contains("ignoring UCX_HANDLE_ERRORS=bt");
    }
}
