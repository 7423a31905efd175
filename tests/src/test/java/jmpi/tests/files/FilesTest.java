package jmpi.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Mpich;
import jmpi.tests.Needs;
import jmpi.tests.RunningJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs more than the job suite: another MPI, a small disk or heap, and signals. */
class FilesTest {
    private static final int RANKS = 5;

    @TempDir
    Path folder;

    @Test
    void mpichWritesTheSameBytesThroughTheSameViews() throws IOException {
        Path theirs = Files.createDirectory(folder.resolve("mpich"));
        Path ours = Files.createDirectory(folder.resolve("jmpi"));
        String program = folder.resolve("views").toString();
        Mpich.compile("tests/src/test/c/file-views.c", program);
        Job.command(Mpich.mpiexec(), "-n", "6", program, theirs.toString())
                .env("UCX_TLS", "sm,self")
                .run()
                .assertSuccess();
        Job.of(6, FileViews.class, ours.toString()).run().assertSuccess();
        assertThat(ours.toFile().list())
                .hasSize(8)
                .allSatisfy(name -> assertThat(ours.resolve(name)).hasSameBinaryContentAs(theirs.resolve(name)));
    }

    /** {@code -Dkill.runs=100} makes it a long test. */
    @Test
    void aKilledCheckpointLeavesAWholeFile() throws IOException {
        Path path = folder.resolve("state");
        Random random = new Random(1);
        for (int run = 0; run < Integer.getInteger("kill.runs", 4); run++) {
            try (RunningJob job =
                    Job.of(RANKS, Checkpoints.class, path.toString()).start()) {
                List<ProcessHandle> ranks = Stream.generate(job::readLine)
                        .limit(RANKS)
                        .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                        .toList();
                for (int looks = random.nextInt(300); looks > 0; looks--) {
                    assertWhole(path);
                }
                ranks.subList(run % 2 == 0 ? 0 : random.nextInt(RANKS), RANKS).forEach(ProcessHandle::destroyForcibly);
                job.await().assertStatus(137);
            }
            assertWhole(path);
            assertThat(folder.toFile().list()).as("the file and the last draft").hasSizeLessThanOrEqualTo(2);
        }
    }

    @Test
    void aCheckpointThatFillsTheDiskNamesTheCause() {
        String[] smallDisk = {
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o size=1500k tmpfs \"$0\" && { \"$@\"; wc -c \"$0\"/* && ls -A \"$0\"; }",
            folder.toString()
        };
        Needs.toRun("mount namespaces", "unshare", "--map-root-user", "--mount");
        Path path = folder.resolve("state");
        JobResult result = Job.of(RANKS, Checkpoints.class, path.toString(), "unseen")
                .under(smallDisk)
                .run();
        assertThat(result.stderr()).contains("cannot write " + path + ": No space left on device");
        assertThat(result.lines()).endsWith(4 * RANKS * Checkpoints.INTS_PER_RANK + " " + path, "state");
    }

    @Test
    void anExceptionEndsTheJobThoughAFileIsOpen() {
        assertThat(Job.of(RANKS, Thrower.class, folder.resolve("f").toString())
                        .run()
                        .assertStatus(1)
                        .stderr())
                .contains("rank 0 threw", "diverged");
    }

    @Test
    void packageMpiGivesMpichsErrorClasses() {
        assertThat(Job.of(2, ErrorClasses.class, folder.toString())
                        .run()
                        .assertSuccess()
                        .lines())
                .isEmpty();
    }

    @Test
    void typesAndStripesOfMillionsOfPiecesTakeLittleMemory() {
        List<String> bytesEach = Job.java(
                        LittleMemory.class, folder.resolve("f").toString())
                .options("-Xmx128m", "-XX:+UseSerialGC")
                .run()
                .assertSuccess()
                .lines();
        assertThat(bytesEach)
                .hasSize(4)
                .allSatisfy(line -> assertThat(Integer.parseInt(line.split(" ")[1]))
                        .as(line)
                        .isLessThanOrEqualTo(16));
    }

    private static void assertWhole(Path path) throws IOException {
        int[] found = new int[RANKS * Checkpoints.INTS_PER_RANK];
        byte[] bytes = Files.readAllBytes(path);
        assertThat(bytes.length).isEqualTo(4 * found.length);
        ByteBuffer.wrap(bytes).asIntBuffer().get(found);
        assertThat(IntStream.of(found).allMatch(value -> value == found[0] && value != 0))
                .as("one generation throughout")
                .isTrue();
    }
}
