package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;

/** A job of many ranks on a real verbs device: this host's, or Soft-RoCE in a guest. */
class VerbsTest {
    @Test
    void sevenRanksFinishWithinALockLimitOfEightMib() {
        Needs.program("qemu-system-x86_64");
        UcxVersion.CONDA_FORGE.headers();
        JobResult result = Job.command(Job.CHECKOUT.resolve("dev/rdma-check"), "--short")
                .deadline(Duration.ofMinutes(10))
                .run();
        assertThat(result.assertSuccess().lines()).last().isEqualTo("All RDMA checks passed.");
    }
}
