package jmpi.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import jmpi.tests.Job;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What was written against a release still works. {@code dev/record-release} makes the files that this reads. */
class CompatibilityTest {
    private static final Path RELEASES = Job.CHECKOUT.resolve("tests/releases");

    static String[] releases() {
        return RELEASES.toFile().list();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyPublicNameIsStillThere(String release) throws IOException, ReflectiveOperationException {
        SortedSet<String> missing =
                new TreeSet<>(Files.readAllLines(RELEASES.resolve(release).resolve("names.txt")));
        assertThat(missing).hasSizeGreaterThan(1000);
        missing.removeAll(PublicNames.list());
        assertThat(missing).isEmpty();
    }

    /** The release's own job suite, as it was compiled then, with none of today's tests on the class path. */
    @ParameterizedTest
    @MethodSource("releases")
    void classesCompiledAgainstItRunUnchanged(String release) {
        assertThat(runCases(release, 4, "MULTIPLE", "OpenMpiMessage OpenMpiCollective Mpj"))
                .hasSizeGreaterThan(20);
        assertThat(
                        runCases(
                                release,
                                5,
                                "FUNNELED",
                                "Transfer Matching Request Collective Operation Communicator Datatype Nonblocking Object Group Inter Topology Window Atomic"))
                .hasSizeGreaterThan(60);
    }

    private static List<String> runCases(String release, int ranks, String level, String groups) {
        Stream<String> start = Stream.of(
                "-np",
                "" + ranks,
                "-XX:TieredStopAtLevel=1",
                "-Dsuite.level=" + level,
                "-cp",
                RELEASES.resolve(release).resolve("suite.jar").toString(),
                "tests/src/test/java/jmpi/tests/release/ReleasedCases.java");
        return Job.jmpirun(Stream.concat(start, Stream.of(groups.split(" "))).toArray(String[]::new))
                .run()
                .assertSuccess()
                .lines();
    }
}
