package jmpi.tests.recovery;

import jmpi.tests.Job;
import jmpi.tests.UcxVersion;

/**
 * How a job's ranks reach each other. Debian's UCX 1.13 can fail an assertion of its own when a peer dies while
 * connecting.
 */
enum Network {
    SHARED_MEMORY,
    TCP,
    UCX,
    /** Shared memory and TCP. */
    BOTH;

    Job apply(Job job) {
        return switch (this) {
            case SHARED_MEMORY -> job;
            case UCX -> UcxVersion.CONDA_FORGE.onLoopback(job).env("JMPI_TRANSPORT", "ucx");
            case TCP -> job.overTcp();
            case BOTH -> job.env("JMPI_INTERFACE", "lo").env("JMPI_PRETEND_HOSTS", "a,a,b");
        };
    }
}
