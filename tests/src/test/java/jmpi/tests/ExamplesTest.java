package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example from its source, as the README tells users to. */
class ExamplesTest {
    @Test
    void everyExampleHasATestNamedAfterIt() throws IOException {
        List<String> tested = Stream.of(ExamplesTest.class.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Test.class))
                .map(method -> Character.toUpperCase(method.getName().charAt(0))
                        + method.getName().substring(1) + ".java")
                .toList();
        try (Stream<Path> files = Files.list(Job.CHECKOUT.resolve("examples"))) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> name.endsWith(".java")))
                    .isNotEmpty()
                    .isSubsetOf(tested);
        }
    }

    @Test
    void hello() {
        assertThat(run(2, "Hello")).containsExactlyInAnyOrder("Hello from rank 0 of 2", "Hello from rank 1 of 2");
    }

    @Test
    void pi() {
        List<String> lines = run(4, "Pi");
        assertThat(lines).singleElement().asString().startsWith("pi is about ");
        assertThat(Double.parseDouble(lines.getFirst().substring("pi is about ".length())))
                .isCloseTo(Math.PI, within(1e-10));
    }

    @Test
    void ring() {
        assertThat(run(3, "Ring")).containsExactly("The token came back as 3");
    }

    @Test
    void halo() {
        List<String> alone = run(1, "Halo");
        assertThat(alone)
                .singleElement()
                .asString()
                .matches("Settled after \\d{3,} steps; the centre is at [12]\\d\\.\\d+");
        assertThat(run(3, "Halo")).isEqualTo(alone);
    }

    @Test
    void heat(@TempDir Path folder) throws IOException {
        Path undisturbed = folder.resolve("undisturbed");
        Path restarted = folder.resolve("restarted");
        List<String> alone = run(1, "Heat", undisturbed.toString());
        assertThat(alone)
                .singleElement()
                .asString()
                .matches("Settled after \\d{3,} steps; the far edge reaches 0\\.\\d+");
        assertThat(run(4, "Heat")).isEqualTo(alone);
        assertThat(run(6, "Heat", restarted.toString(), "600").getFirst()).startsWith("Stopped after 600 steps");
        assertThat(run(2, "Heat", restarted.toString(), "1").getFirst()).startsWith("Stopped after 501 steps");
        assertThat(run(5, "Heat", restarted.toString())).isEqualTo(alone);
        assertThat(restarted).hasSameBinaryContentAs(undisturbed);
        Files.write(restarted, Arrays.copyOf(Files.readAllBytes(restarted), 1000));
        assertThat(Job.jmpirun("-np", "2", "examples/Heat.java", restarted.toString())
                        .run()
                        .assertStatus(1)
                        .stderr())
                .contains("is cut short: its 1000 bytes");
    }

    @Test
    void heat3d(@TempDir Path folder) {
        int step = 0;
        for (int ranks : new int[] {4, 6, 5, 1}) {
            step += 5;
            assertThat(run(ranks, "Heat3d", folder.toString(), "" + step))
                    .singleElement()
                    .asString()
                    .startsWith("Step " + step);
        }
        String model = """
                import numpy as np
                x, y, z = np.ogrid[-32:32, -16:16, -8:8]
                u = np.where((np.sqrt(x * x / 4 + y * y) - 10) ** 2 + z * z < 8, 100.0, 0)
                for _ in range(20):
                    u = u + 0.1 * (sum(np.roll(u, by, axis) for axis in range(3) for by in (1, -1)) - 6 * u)
                saved = np.load('heat.npz')
                assert saved['step'] == 20 and (saved['u'] == u).all() and u.max() > 10
                assert np.allclose(np.load('spectrum.npy'), np.fft.fftn(u), rtol=0, atol=1e-8)
                """;
        Job.command(SiteMpi.python(), "-c", model).in(folder).run().assertSuccess();
    }

    @Test
    void farm() {
        assertThat(run(5, "Farm"))
                .containsExactly(
                        "2^n - 1 is prime for n in [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279]");
    }

    @Test
    void training() {
        double[] alone = losses(run(1, "Training"));
        assertThat(alone[1]).isLessThan(alone[0] / 20);
        assertThat(losses(run(5, "Training"))).containsExactly(alone, within(1e-4));
    }

    private static double[] losses(List<String> lines) {
        return lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.replaceAll(".* ", "")))
                .toArray();
    }

    @Test
    void selfRepair() {
        JobResult disturbed = Job.jmpirun("--keep-going -np 5 examples/SelfRepair.java 2:450 0:800 3:800".split(" "))
                .run();
        assertThat(disturbed.assertSuccess().lines()).hasSize(1).isEqualTo(run(5, "SelfRepair"));
        assertThat(disturbed.stderr().lines()).hasSize(3).allMatch(line -> line.endsWith("the job goes on"));
    }

    @Test
    void conjugateGradient() {
        assertThat(run(3, "ConjugateGradient"))
                .singleElement()
                .asString()
                .matches("Converged in \\d{3} iterations; the largest error is \\d\\.\\de-(0[7-9]|1\\d)");
    }

    @Test
    void sampleSort() {
        long[] sorted = LongStream.range(0, 3)
                .flatMap(rank -> new SplittableRandom(rank).longs(100_000))
                .sorted()
                .toArray();
        List<String> lines = run(3, "SampleSort").stream().sorted().toList();
        assertThat(lines).hasSize(3);
        int first = 0;
        for (int rank = 0; rank < lines.size(); rank++) {
            int count = Integer.parseInt(lines.get(rank).split(" ")[3]);
            assertThat(lines.get(rank))
                    .isEqualTo(
                            "Rank %d holds %d keys from %d to %d",
                            rank, count, sorted[first], sorted[first + count - 1]);
            first += count;
        }
        assertThat(first).isEqualTo(sorted.length);
    }

    @Test
    void graph500() {
        List<String> alone = run(1, "Graph500");
        assertThat(alone).hasSize(9).last().asString().matches("Harmonic mean: [1-9]\\d* edges per second");
        assertThat(alone.subList(0, 8))
                .allMatch(line -> line.matches("The tree from vertex \\d+ is valid and spans 26\\d{4} edges"));
        assertThat(run(3, "Graph500")).startsWith(alone.subList(0, 8).toArray(String[]::new));
        assertThat(run(3, "Graph500", "14", "3", "one-sided"))
                .startsWith(alone.subList(0, 3).toArray(String[]::new));
    }

    @Test
    void parallelHdf5(@TempDir Path folder) {
        String file = folder.resolve("squares.h5").toString();
        String library = SiteMpi.MPICH_OF_PYTHON.file("lib/libhdf5.so").toString();
        assertThat(runBesideC("-n 5", "ParallelHdf5", library, file))
                .containsExactly("Wrote 1000 squares from 5 ranks");
        String check =
                "import h5py, sys; assert list(h5py.File(sys.argv[1])['squares']) == [i * i for i in range(1000)]";
        Job.command(SiteMpi.python(), "-c", check, file).run().assertSuccess();
    }

    @Test
    void coupled() {
        double water = 11;
        double air = 30;
        double reported = water;
        for (int step = 0; step < 50; step++) {
            reported = water;
            air += 0.1 * (water - air);
            water += 0.1 * (air - water);
        }
        assertThat(runBesideC(
                        "-n 3", "Coupled", ":", "-n", "1", SiteMpi.python().toString(), "examples/coupled.py"))
                .containsExactly(String.format(Locale.ROOT, "The ocean is at %.3f and the air at %.3f", reported, air));
    }

    private static List<String> runBesideC(String ranks, String example, String... arguments) {
        String[] words = Stream.concat(
                        Stream.of(
                                "--enable-native-access=ALL-UNNAMED",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                Job.tool("jmpi-info", "--classpath")
                                        .run()
                                        .assertSuccess()
                                        .stdout()
                                        .strip(),
                                "examples/" + example + ".java"),
                        Stream.of(arguments))
                .toArray(String[]::new);
        Job java = Job.command(Path.of(System.getProperty("java.home"), "bin/java"), words);
        return SiteMpi.MPICH_OF_PYTHON
                .launch(java, ranks.split(" "))
                .run()
                .assertSuccess()
                .lines();
    }

    private static List<String> run(int ranks, String example, String... arguments) {
        JobResult result = Job.jmpirun(Stream.concat(
                                Stream.of("-np", Integer.toString(ranks), "examples/" + example + ".java"),
                                Stream.of(arguments))
                        .toArray(String[]::new))
                .run()
                .assertSuccess();
        assertThat(result.stderr()).isEmpty();
        return result.lines();
    }
}
