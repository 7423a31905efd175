package jmpi.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;

/** Linux's NFS server and two of its clients, in a guest. */
class NfsTest {
    @Test
    void ranksOnTwoClientsSeeEachOthersWrites() {
        Needs.program("qemu-system-x86_64");
        JobResult result = Job.java(NfsChecks.class)
                .options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .under(Job.CHECKOUT.resolve("dev/rdma-vm").toString(), "--nfs", "--timeout", "500", "--")
                .deadline(Duration.ofMinutes(10))
                .run();
        assertThat(result.assertSuccess().lines())
                .containsExactly(
                        "independent: 5 of 5",
                        "holes: 5 of 5",
                        "shared: 5 of 5",
                        "size: 5 of 5",
                        "setSize: 5 of 5",
                        "sync: 5 of 5",
                        "replaced: 5 of 5",
                        "rivals: 5 of 5",
                        "deleteOnClose: 5 of 5",
                        "checkpoint: 100 of 100");
    }
}
