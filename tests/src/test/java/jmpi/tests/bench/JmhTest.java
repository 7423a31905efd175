package jmpi.tests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jmpi.bench.Workload;
import jmpi.tests.Job;
import jmpi.tests.Needs;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JMH suite runs. No test looks at a time. */
class JmhTest {
    @TempDir
    Path folder;

    @Test
    void hasTheBenchmarksOfImb() {
        assertThat(Job.tool("jmpi-bench", "-l", "Imb").run().assertSuccess().lines().stream()
                        .skip(1))
                .containsExactlyInAnyOrderElementsOf(Workload.names().stream()
                        .map(name -> "jmpi.perf.jmh.Imb." + name)
                        .toList());
    }

    @Test
    void aForkIsARankAndProfilersWork() throws IOException {
        Job job = briefly(
                "PingPong|Bcast|Barrier",
                "-prof",
                "gc",
                "-p",
                "ranks=3",
                "-p",
                "bytes=8",
                "-p",
                "buffer=array",
                "-p",
                "rewrite=true");
        assertThat(job.env("JMPI_STATS", "1").run().assertSuccess().stdout())
                .contains("Run progress", "jmpi: rank 1 ", "jmpi: rank 2 ");
        assertThat(results()).hasSize(3).allSatisfy(result -> {
            assertThat(result.getAsJsonObject("primaryMetric").get("score").getAsDouble())
                    .isPositive();
            assertThat(result.getAsJsonObject("secondaryMetrics").keySet()).contains("gc.alloc.rate.norm");
        });
    }

    @Test
    void theTransportIsAParameter() {
        Job job = briefly("PingPong", "-p", "transport=ucx", "-p", "bytes=8").env("JMPI_STATS", "1");
        assertThat(UcxVersion.SYSTEM.onLoopback(job).run().assertSuccess().stdout())
                .contains("tcp/lo");
    }

    @Test
    void aJobMaySpanHostsAndEveryRankGetsTheJvmOptions() {
        Job job = briefly("Barrier", "--hosts", "localhost:2", "-jvmArgsPrepend", "-Xlog:gc")
                .env("JMPI_PRETEND_HOSTS", "a,b");
        assertThat(UcxVersion.SYSTEM.onLoopback(job).run().assertSuccess().lines())
                .filteredOn(line -> line.contains("[gc] Using "))
                .hasSize(2);
    }

    @Test
    void everyMicroBenchmarkRuns() throws IOException {
        UcxVersion.CONDA_FORGE.headers();
        briefly(
                        "micro",
                        "-p",
                        "depth=10",
                        "-p",
                        "waiting=MESSAGES",
                        "-p",
                        "entries=10",
                        "-p",
                        "type=float",
                        "-p",
                        "bytes=1024",
                        "-p",
                        "width=1")
                .env("JMPI_UCX_HOME", Needs.TOOLS.resolve("ucx").toString())
                .run()
                .assertSuccess();
        assertThat(results().stream()
                        .map(result -> result.get("benchmark").getAsString().replaceAll(".*\\.", "")))
                .containsExactlyInAnyOrder(
                        "any",
                        "first",
                        "last",
                        "pack",
                        "unpack",
                        "combine",
                        "hit",
                        "miss",
                        "eviction",
                        "empty",
                        "jmpi",
                        "jucx");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -p buffer=heap      | write one of shared, direct, array
            -p bytes=1k         | write a plain number
            -f 0                | a process joins one job
            --no-such-option    | --help lists the options
            NoSuchBenchmark     | no benchmark matches
            """)
    void badInputIsRefused(String words, String cause) {
        assertThat(Job.tool("jmpi-bench", words.split(" "))
                        .run()
                        .assertStatus(2)
                        .stderr())
                .startsWith("jmpi-bench: ")
                .contains(cause);
    }

    private Job briefly(String... arguments) {
        return Job.tool("jmpi-bench", arguments)
                .options("-wi", "0", "-i", "2", "-r", "20ms", "-rf", "json", "-rff", "results.json")
                .options("-jvmArgsAppend", "-XX:TieredStopAtLevel=1")
                .in(folder);
    }

    private List<JsonObject> results() throws IOException {
        return JsonParser.parseString(Files.readString(folder.resolve("results.json")))
                .getAsJsonArray()
                .asList()
                .stream()
                .map(result -> result.getAsJsonObject())
                .toList();
    }
}
