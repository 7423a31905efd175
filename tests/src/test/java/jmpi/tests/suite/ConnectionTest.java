package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import jmpi.tests.Job;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When ranks connect, and what happens when they cannot. */
class ConnectionTest {
    @TempDir
    Path signals;

    @ParameterizedTest
    @EnumSource
    void firstMessagesAndBurstsArriveWhileTheSenderComputes(UcxVersion ucx) {
        ucx.onLoopback(Job.of(4, Connections.class, "first", signals.toString()))
                .env("JMPI_TRANSPORT", "ucx")
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "idle", "hopeless"})
    void theSameHoldsOverTcp(String scenario) {
        Job.of(8, Connections.class, scenario, signals.toString())
                .overTcp()
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle", "hopeless"})
    void aWildcardWaitNeedsNoConnection(String scenario) {
        overUcx(Job.of(8, Connections.class, scenario, signals.toString()))
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @CsvSource({"22,0,ucx", "30,0,ucx", "60,0,ucx", "60,1,ucx", "60,0,tcp", "60,1,tcp"})
    void runningOutOfDescriptorsNamesTheLimit(int limit, String exhaustedRank, String transport) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        // Each jar takes a descriptor too.
        String classPath = Job.tool("jmpi-info", "--classpath").run().lines().getFirst() + ":"
                + Job.CHECKOUT.resolve("tests/target/test-classes");
        Job job = Job.jmpirun(
                "-np",
                "8",
                "prlimit",
                "--nofile=" + limit,
                java,
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                Connections.class.getName(),
                exhaustedRank,
                signals.toString());
        assertThat((transport.equals("tcp") ? job.overTcp() : overUcx(job))
                        .run()
                        .assertStatus(1)
                        .stderr())
                .contains("MpiException", "ulimit -n is " + limit);
    }

    private static Job overUcx(Job job) {
        return UcxVersion.CONDA_FORGE.onLoopback(job).env("JMPI_TRANSPORT", "ucx");
    }
}
