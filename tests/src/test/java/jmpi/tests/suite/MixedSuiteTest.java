package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import jmpi.tests.Job;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;

/** The job suite on pretend hosts, with shared memory inside each and TCP between them. */
class MixedSuiteTest extends JobSuite {
    @Override
    protected Job configure(Job job) {
        return job.env("JMPI_INTERFACE", "lo").env("JMPI_PRETEND_HOSTS", "a,b,b,c,c,c,c,c");
    }

    @Test
    void oneRankUsesBothTransports() {
        assertThat(run(4, job -> job.env("JMPI_PRETEND_HOSTS", "a,a,b,b"), MixedCases.class)
                        .stderr())
                .isEmpty();
    }

    @Test
    void oneRankUsesSharedMemoryAndUcx() {
        assertThat(run(
                                4,
                                job -> UcxVersion.CONDA_FORGE
                                        .onSharedMemory(job)
                                        .env("JMPI_PRETEND_HOSTS", "a,a,b,b")
                                        .options("-Dsuite.network=ucx"),
                                MixedCases.class,
                                CollectiveCases.class,
                                WindowCases.class)
                        .stderr())
                .isEmpty();
    }

    @Test
    void hostsMayHoldRanksOutOfOrder() {
        run(5, job -> job.env("JMPI_PRETEND_HOSTS", "a,b"), CollectiveCases.class, OperationCases.class);
    }
}
