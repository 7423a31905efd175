package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user of Open MPI or MPJ Express does with an old program and an old script. */
class MigrationTest {
    @TempDir
    Path folder;

    @Test
    void anOpenMpiScriptWorksWithOneNote() throws IOException {
        Files.writeString(
                folder.resolve("Util.java"), "public class Util { static final String WORD = new String(\"sum\"); }");
        Files.writeString(folder.resolve("Old.java"), """
                import java.nio.*;
                import mpi.*;
                public class Old {
                    static final IntBuffer EARLY = MPI.newIntBuffer(1).put(0, 2);
                    static { try { MPI.Init(new String[0]); } catch (MPIException e) { throw new Error(e); } }
                    public static void main(String[] args) throws MPIException {
                        MPI.COMM_WORLD.allReduce(EARLY, 1, MPI.INT, MPI.SUM);
                        if (MPI.COMM_WORLD.getRank() == 0) System.out.println(Util.WORD + " " + EARLY.get(0) + " " + args[0]);
                        MPI.Finalize();
                    }
                }
                """);
        Job.tool("jmpijavac", "-d", "lib", "Util.java").in(folder).run().assertSuccess();
        Files.delete(folder.resolve("Util.java"));
        Job.tool("jmpijavac", "-cp", "lib", "-d", "out", "Old.java")
                .in(folder)
                .run()
                .assertSuccess();
        JobResult result = Job.jmpirun(
                        "--allow-run-as-root --oversubscribe --mca btl ^openib -mca pml ob1 -np 2 java -cp lib:out Old x"
                                .split(" "))
                .in(folder)
                .run()
                .assertSuccess();
        assertThat(result.lines()).containsExactly("sum 4 x");
        assertThat(result.stderr().lines())
                .singleElement()
                .asString()
                .contains("no effect", "--oversubscribe", "--allow-run-as-root", "--mca btl", "--mca pml");
    }

    @Test
    void anMpjProgramGetsItsLeadingArgumentsItsThreadsAndItsOwnFile() throws IOException {
        Files.writeString(folder.resolve("Old.java"), """
                import java.io.*;
                import mpi.*;
                public class Old {
                    public static void main(String[] args) throws Exception {
                        String[] rest = MPI.Init(args);
                        Thread other = new Thread(MPI.COMM_WORLD::Barrier);
                        other.start();
                        other.join();
                        MPI.Finalize();
                        System.out.println(MPI.COMM_WORLD.Rank() + ": " + String.join(" ", args) + " | " + new File(rest[0]));
                    }
                }
                """);
        assertThat(Job.jmpirun("--mpj", "-np", "2", "Old.java", "in")
                        .in(folder)
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactlyInAnyOrder("0: 0 2 jmpi in | in", "1: 1 2 jmpi in | in");
        assertThat(Job.tool("jmpijavac", "Old.java")
                        .in(folder)
                        .run()
                        .assertSuccess()
                        .stderr())
                .isEmpty();
        assertThat(Job.jmpirun("-np", "1", "-x", "OMPI_MPI_THREAD_LEVEL=3", "Old", "a", "b", "c", "d")
                        .in(folder)
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("0: a b c d | a");
    }

    @Test
    void programsOfBothApisShareAJob() {
        String classPath = System.getProperty("java.class.path");
        String main = Mixed.class.getName();
        assertThat(Job.jmpirun(
                                "-np", "1", "-cp", classPath, main, "new", ":", "-np", "2", "-cp", classPath, main,
                                "old")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("1 of 1 2 is " + main + " old", "1 of 1 2 is " + main + " old");
    }

    @Test
    void aCompileErrorIsShownOnce() throws IOException {
        Files.writeString(folder.resolve("Bad.java"), "class Bad { mpi.Info info = mpi.MPI.TYPO; }");
        assertThat(Job.tool("jmpijavac", "Bad.java")
                        .in(folder)
                        .run()
                        .assertStatus(1)
                        .stderr())
                .containsOnlyOnce("variable TYPO")
                .contains("1 error");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            send     | 6 | dest is 9 but must be from 0 to 0
            Send     | 1 | mpi.MPIException: dest is 9
            abort    | 7 | error code 7
            forget   | 1 | MPI.Finalize
            thread   | 1 | --mpj
            early    | 1 | call MPI.Init first
            """)
    void failuresEndTheJobAsInTheOldLibraries(String what, int status, String text) {
        assertThat(Job.of(1, Failing.class, what).run().assertStatus(status).stderr())
                .contains(text);
    }

    @ParameterizedTest
    @CsvSource({"mpi, arrays, PingPong", "both, buffers, Allreduce"})
    void theDialectBenchmarkPrintsEveryLength(String api, String memory, String benchmark) {
        assertThat(Job.of(2, jmpi.bench.DialectTimes.class, api, memory, benchmark)
                        .run()
                        .assertSuccess()
                        .lines())
                .hasSize(21)
                .last()
                .asString()
                .matches("4194304 4( \\d+\\.\\d+){" + (api.equals("both") ? 2 : 1) + "}");
    }

    static final class Mixed {
        public static void main(String[] args) {
            if (args[0].equals("new")) {
                jmpi.Mpi.init().close();
                return;
            }
            mpi.MPI.Init(args);
            mpi.Info env = mpi.MPI.INFO_ENV;
            System.out.println(mpi.MPI.COMM_WORLD.getAttr(mpi.MPI.APPNUM) + " of " + env.get("ompi_np") + " is "
                    + env.get("command") + " " + env.get("argv"));
            mpi.MPI.Finalize();
        }
    }

    static final class Failing {
        public static void main(String[] args) {
            if (args[0].equals("early")) {
                mpi.MPI.COMM_WORLD.getRank();
            }
            mpi.MPI.Init(args);
            switch (args[0]) {
                case "send" -> mpi.MPI.COMM_WORLD.send(new int[1], 1, mpi.MPI.INT, 9, 0);
                case "Send" -> mpi.MPI.COMM_WORLD.Send(new int[1], 0, 1, mpi.MPI.INT, 9, 0);
                case "thread" ->
                    CompletableFuture.runAsync(mpi.MPI.COMM_WORLD::Barrier).join();
                case "abort" -> mpi.MPI.COMM_WORLD.abort(7);
                default -> {}
            }
        }
    }

    @Test
    void mpjsBufferingTagsAndClassPathHold() throws IOException {
        Files.writeString(folder.resolve("Old.java"), """
                import mpi.*;
                public class Old {
                    public static void main(String[] args) throws Exception {
                        MPI.Init(args);
                        Intracomm world = MPI.COMM_WORLD;
                        int next = (world.Rank() + 1) % world.Size();
                        int previous = (world.Rank() + world.Size() - 1) % world.Size();
                        world.Send(new byte[100000], 0, 100000, MPI.BYTE, next, -5);
                        world.Recv(new byte[100000], 0, 100000, MPI.BYTE, previous, -5);
                        int[] data = new int[100000];
                        data[99999] = 1;
                        Request sending = world.Isend(data, 0, data.length, MPI.INT, next, 0);
                        data[99999] = 2;
                        world.Barrier();
                        int[] got = new int[data.length];
                        world.Recv(got, 0, got.length, MPI.INT, previous, 0);
                        sending.Wait();
                        System.out.println(got[99999]);
                        world.Isend(data, 0, data.length, MPI.INT, next, 9);
                        MPI.Finalize();
                    }
                }
                """);
        Job.tool("jmpijavac", "-J-Xmx200m", "Old.java").in(folder).run().assertSuccess();
        assertThat(Job.jmpirun("--mpj", "-psl", "131072", "-cp", "lib/x.jar", "Old")
                        .in(folder)
                        .run()
                        .assertSuccess()
                        .lines())
                .isEqualTo(Collections.nCopies(Runtime.getRuntime().availableProcessors(), "1"));
    }

    @Test
    void aRefusedThreadIsReportedEvenIfItSwallowsItsException() throws IOException {
        Files.writeString(folder.resolve("Old.java"), """
                import mpi.*;
                public class Old {
                    public static void main(String[] args) throws Exception {
                        MPI.Init(args);
                        Thread other = new Thread(() -> { try { MPI.COMM_WORLD.Barrier(); } catch (MPIException e) {} });
                        other.start();
                        other.join();
                        MPI.Finalize();
                    }
                }
                """);
        assertThat(Job.jmpirun("-np", "1", "Old.java")
                        .in(folder)
                        .run()
                        .assertSuccess()
                        .stderr())
                .contains("refused a call from thread", "MPI.InitThread");
    }

    @Test
    void otherLaunchersMappingFlagsAreTaken() throws IOException {
        Files.writeString(folder.resolve("machines"), "localhost\n");
        JobResult result = Job.jmpirun(
                        "-machinesfile machines --map-by ppr:3:node --rank-by node -display-map printenv PMI_RANK"
                                .split(" "))
                .in(folder)
                .run();
        assertThat(result.assertSuccess().lines()).containsExactlyInAnyOrder("0", "1", "2");
        assertThat(result.stderr()).contains("host localhost has ranks 0");
    }
}
