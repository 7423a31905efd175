package jmpi.tests.suite;

import java.time.Duration;
import java.util.stream.Stream;
import jmpi.tests.Job;
import jmpi.tests.Needs;
import jmpi.tests.RunsInBackground;
import org.junit.jupiter.api.Test;

/**
 * A short job suite on an emulated Arm JDK with pages of 64 KiB. Two ranks share memory, and reach the third by TCP.
 */
@RunsInBackground
class ArmTest {
    private static final Class<?>[] GROUPS = {
        MatchingCases.class,
        RequestCases.class,
        LifetimeCases.class,
        CommunicatorCases.class,
        AtomicCases.class,
        FileCases.class
    };

    @Test
    void messagesCollectivesWindowsAndFiles() {
        Needs.program("qemu-aarch64-static");
        Needs.file(Needs.TOOLS.resolve("arm"));
        Stream<String> command = Stream.of(
                "-np",
                "3",
                "dev/arm-java",
                "--enable-native-access=ALL-UNNAMED",
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseG1GC",
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path"),
                Cases.class.getName(),
                "1");
        Job job = Job.jmpirun(Stream.concat(command, Stream.of(GROUPS).map(Class::getName))
                        .toArray(String[]::new))
                .env("QEMU_PAGESIZE", "65536")
                .env("JMPI_INTERFACE", "lo")
                .env("JMPI_PRETEND_HOSTS", "a,a,b")
                .deadline(Duration.ofMinutes(8));
        JobSuite.assertRan(job.run(), 3, GROUPS);
    }
}
