package jmpi.tests.suite;

import jmpi.tests.Job;
import jmpi.tests.SiteMpi;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * The whole job suite, carried by the {@link SiteMpi} that {@code -Dsuite.mpi} names. {@code NativeMpiTest} runs its
 * main cases on all of them in every build.
 */
@EnabledIfSystemProperty(named = "suite.mpi", matches = ".+")
class NativeMpiSuiteTest extends JobSuite {
    @Override
    Job start(int ranks, Class<?> program, String... arguments) {
        return SiteMpi.valueOf(System.getProperty("suite.mpi")).java(ranks, program, arguments);
    }

    @Override
    protected Job configure(Job job) {
        return job.env("JMPI_TRANSPORT", "mpi");
    }
}
