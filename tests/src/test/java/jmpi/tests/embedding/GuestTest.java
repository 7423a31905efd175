package jmpi.tests.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.util.List;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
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
    void aProcessOfTorchrunsIsRefusedAndToldHowToJoin() {
        Job job = Job.java(Guest.class, "sum").env("RANK", "0").env("WORLD_SIZE", "4");
        assertThat(job.run().stdout())
                .contains("one of several (WORLD_SIZE is 4)", "JMPI_RENDEZVOUS", "JMPI_TOKEN")
                .doesNotContain("sum 1");
    }

    @Test
    void aPortListensOnlyOnTheChosenInterface() throws IOException {
        try (RunningJob job =
                Job.java(Guest.class, "port").env("JMPI_INTERFACE", "lo").start()) {
            String[] portAndAddress = job.readLine().split(" ", 2);
            int port = Integer.parseInt(portAndAddress[0]);
            assertThat(portAndAddress[1]).isEqualTo("127.0.0.1");
            new Socket("127.0.0.1", port).close();
            assertThatThrownBy(() -> new Socket("127.0.0.2", port).close()).isInstanceOf(ConnectException.class);
        }
        for (String names : List.of("lo0x", "lo,lo0x")) {
            assertThat(Job.java(Guest.class, "port")
                            .env("JMPI_INTERFACE", names)
                            .run()
                            .stdout())
                    .startsWith("SETTING [] JMPI_INTERFACE=" + names)
                    .contains("named lo0x");
        }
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
