package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import jmpi.Mpi;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that start others. */
class SpawnTest {
    private static final String MAIN = Family.class.getName();

    @ParameterizedTest
    @EnumSource
    void childrenTalkToParentsAndCousinsAndAreReleased(Network network) {
        JobResult result = network.apply(Job.of(2, Family.class, "parent")
                        .options("--tag-output", "-Dinherited=yes", "-XX:TieredStopAtLevel=1"))
                .run()
                .assertSuccess();
        assertThat(result.stderr()).isEmpty();
        assertThat(result.lines())
                .hasSize(5 + 4)
                .filteredOn(line -> line.matches("\\[\\d\\.2] 5 ranks.*"))
                .hasSize(1);
        if (network == Network.SHARED_MEMORY) {
            assertThat(result.lines()).allMatch(line -> line.endsWith("by [shm]"));
        }
    }

    @Test
    void packageMpiSpawnsAndPublishes(@TempDir Path names) {
        Job.of(1, Family.class, "compat")
                .env("JMPI_NAME_DIR", names.toString())
                .run()
                .assertSuccess();
        assertThat(names).isEmptyDirectory();
    }

    @Test
    void aChildsFailureEndsItsParentsAndIsBlamed() {
        assertThat(Job.of(2, Family.class, "spawn", "java", MAIN, "throw")
                        .run()
                        .assertStatus(1)
                        .stderr())
                .startsWith("jmpirun: rank 0 of spawned job 1 threw")
                .contains("the child's bug");
    }

    @Test
    void aStallBetweenJobsIsReportedAndATimeoutLeavesNoChild() {
        JobResult result = Job.of(1, Family.class, "spawn", "java", MAIN, "wait")
                .options("--stall-timeout", "1", "--timeout", "8")
                .run()
                .assertStatus(124);
        assertThat(result.stderr())
                .contains(
                        "rank 0 has been blocked",
                        "rank 0 of spawned job 1 has been blocked",
                        "rank 0 of spawned job 1 still running",
                        "from a rank of another job with tag 4",
                        "from a rank of another job with tag 5");
        assertThat(ProcessHandle.of(Long.parseLong(result.lines().getFirst().substring("pid ".length()))))
                .isEmpty();
    }

    @Test
    void withoutJmpirunItIsRefused() {
        assertThatThrownBy(() -> Mpi.run(2, mpi -> mpi.world().spawn(1, Family.class)))
                .hasMessageContaining("only a job that jmpirun started can spawn");
    }
}
