package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import jmpi.tests.Job;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Arrays are pinned where the collector allows it, and copied elsewhere, with no setting. */
class CollectorTest {
    @ParameterizedTest
    @CsvSource({
        "-XX:+UseG1GC, true",
        "-XX:+UseShenandoahGC, true",
        "-XX:+UseZGC, false",
        "-XX:+UseParallelGC, false",
        "-XX:+UseSerialGC, false",
        "-Xcheck:jni, false"
    })
    void overANetworkThatReads(String option, boolean pins) {
        run(UcxVersion.CONDA_FORGE.onSharedMemory(job(2, option, pins)).env("JMPI_TRANSPORT", "ucx"), 2);
    }

    /** The receiver reads while its sender collects. */
    @Test
    void insideAHost() {
        run(job(5, "-XX:TieredStopAtLevel=1", true), 5);
    }

    @Test
    void jmpiInfoSaysWhichWayAndWhy() {
        assertThat(Job.tool("jmpi-info").run().assertSuccess().stdout())
                .contains("pinned in place, because the collector is G1");
        assertThat(Job.tool("jmpi-info")
                        .env("JDK_JAVA_OPTIONS", "-Xcheck:jni")
                        .run()
                        .assertSuccess()
                        .stdout())
                .contains("copied, because under -Xcheck:jni");
    }

    private static Job job(int ranks, String option, boolean pins) {
        return Job.of(ranks, Cases.class, "1", CollectorCases.class.getName())
                .options("-Xmx96m", option, "-Dsuite.pins=" + pins)
                .deadline(Duration.ofMinutes(3));
    }

    private static void run(Job job, int ranks) {
        JobSuite.assertRan(job.run(), ranks, CollectorCases.class);
    }
}
