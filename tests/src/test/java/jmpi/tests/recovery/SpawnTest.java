package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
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
    void theRanksOfMpiRunCannotSpawn() {
        assertThatThrownBy(() -> Mpi.run(2, mpi -> mpi.world().spawn(1, Family.class)))
                .hasMessageContaining("the ranks of Mpi.run cannot spawn");
    }

    static final class Plain {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Comm world = mpi.world();
                if (mpi.parent().isEmpty()) {
                    assertThatThrownBy(() -> world.spawn(2, String.class))
                            .hasMessageContaining("exited with status 1 before");
                    assertThatThrownBy(() -> world.spawn(List.of(List.of("-H", "a", "x")), 0))
                            .hasMessageContaining("-np N java");
                }
                Comm all = mpi.parent()
                        .orElseGet(() -> world.spawn(5, Plain.class))
                        .merge(mpi.parent().isPresent());
                long[] processes = all.allGather(ProcessHandle.current().pid());
                if (all.rank() == all.size() - 1) {
                    System.out.println(System.getProperty("inherited") + " " + world.size() + " " + processes[1]);
                }
                if (Boolean.getBoolean("waits")) {
                    LockSupport.parkNanos(Long.MAX_VALUE);
                }
            }
        }
    }

    @Test
    void plainJavaSpawnsChildrenThatEndWithIt() {
        assertThat(Job.java(Plain.class)
                        .options("-Dinherited=yes")
                        .run()
                        .assertSuccess()
                        .lines())
                .singleElement()
                .asString()
                .startsWith("yes 5 ");
        try (RunningJob parent = Job.java(Plain.class).options("-Dwaits=true").start()) {
            ProcessHandle child = ProcessHandle.of(
                            Long.parseLong(parent.readLine().split(" ", 3)[2]))
                    .orElseThrow();
            parent.handle().destroyForcibly();
            assertThat(child.onExit()).succeedsWithin(Duration.ofMinutes(1));
        }
    }
}
