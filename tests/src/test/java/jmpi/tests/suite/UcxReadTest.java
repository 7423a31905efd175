package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import jmpi.tests.Job;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;

/**
 * The rendezvous by reads, over UCX's shared-memory transports, which read as an RDMA device does and at full speed.
 */
class UcxReadTest {
    @Test
    void messagesOfEveryKindAndLength() {
        run(
                5,
                TransferCases.class,
                MatchingCases.class,
                CollectiveCases.class,
                DatatypeCases.class,
                NonblockingCases.class,
                WindowCases.class,
                ManyPeerCases.class);
    }

    @Test
    void aSmallBudgetServesUnmatchedAndOversizedMessages() {
        run(2, ReadCases.class, PinningCases.class, LargeWindowCases.class);
    }

    private static void run(int ranks, Class<?>... groups) {
        Job job = UcxVersion.CONDA_FORGE
                .onSharedMemory(JobSuite.jobOf(Job::of, ranks, groups))
                .env("JMPI_TRANSPORT", "ucx")
                .env("JMPI_MAX_PINNED", "8m");
        assertThat(JobSuite.assertRan(job.run(), ranks, groups).stderr()).isEmpty();
    }
}
