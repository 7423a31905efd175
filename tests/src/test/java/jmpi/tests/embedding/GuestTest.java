package jmpi.tests.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;

/** jmpi in a JVM that no launcher started. */
class GuestTest {
    @Test
    void neitherAnAbortNorAStrayExceptionEndsTheJvm() {
        JobResult result = Job.java(Guest.class, "stray", "abort", "sum").run().assertSuccess();
        assertThat(result.lines())
                .containsExactly("alive", "ABORTED [0] rank 0 aborted the job: enough", "sum 1", "hook");
        assertThat(result.stderr()).contains("NumberFormatException").doesNotContain("jmpi: ");
    }

    @Test
    void elsewhereThanLinuxOnlyThreadsCanBeRanks() {
        String refusal =
                "SYSTEM [] a job of several processes needs Linux, so on Mac OS X use Mpi.run, whose ranks are threads";
        assertThat(onAMac("sum", "run", "join").run().assertSuccess().lines())
                .containsExactly("sum 1", "3", "3", "3", refusal, "hook");
        assertThat(onAMac("sum").env("JMPI_RENDEZVOUS", "localhost:1").run().lines())
                .containsExactly(refusal, "hook");
        assertThat(onAMac("sum").env("PMI_FD", "9").run().lines()).containsExactly(refusal, "hook");
        JobResult launcher = Job.jmpirun("true").env("OSTYPE", "darwin24").run();
        assertThat(launcher.status()).isOne();
        assertThat(launcher.stderr()).hasLineCount(1).contains("needs Linux");
    }

    private static Job onAMac(String... actions) {
        return Job.java(Guest.class, actions).options("-Dos.name=Mac OS X");
    }
}
