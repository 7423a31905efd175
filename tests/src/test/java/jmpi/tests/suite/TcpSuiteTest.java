package jmpi.tests.suite;

import jmpi.tests.Job;

/** The job suite with TCP between every pair of ranks. */
class TcpSuiteTest extends JobSuite {
    @Override
    protected Job configure(Job job) {
        return job.overTcp();
    }
}
