package jmpi.tests.profile;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jmpi.tests.Browser;
import jmpi.tests.Job;
import jmpi.tests.Needs;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Profiles of jobs with a planted fault. */
class ProfileTest {
    private static final int RANKS = 5;

    @TempDir
    Path folder;

    @Test
    void aSlowRankIsNamedWithItsLine() throws IOException {
        assertThat(profile("slow").run().assertSuccess().stderr())
                .contains(
                        "The others wait for rank 3.",
                        "Imbalance: rank 3 computes",
                        "before allReduce at " + line("run", "world.allReduce"))
                .doesNotContain("Garbage", "Late sender");
        assertThat(list(read("profile.json"), "sites").getFirst().get("line").getAsString())
                .isEqualTo(line("run", "world.allReduce"));
        assertThat(Browser.load(folder.resolve("profile.html"), folder))
                .contains("the others wait for rank 3</h1>", "<td class=\"\">" + line("run", "world.allReduce"));
    }

    @Test
    void aLateSenderIsNamedWithBothLines() throws IOException {
        assertThat(profile("late").run().assertSuccess().stderr())
                .contains(
                        "Late sender: rank 1 waits",
                        "in recv at " + line("passMessage", "world.recv")
                                + ", while rank 3 spends its time before send at " + line("passMessage", "world.send"));
        JsonArray sent = read("profile.json").getAsJsonArray("bytesSent");
        assertThat(sent.get(Planted.CULPRIT).getAsJsonArray().get(1).getAsLong()
                        - sent.get(1).getAsJsonArray().get(Planted.CULPRIT).getAsLong())
                .isEqualTo(1000L * Planted.STEPS);
    }

    @Test
    void longCollectionsAreNamedWithTheirLine() throws IOException {
        assertThat(profile("gc").run().assertSuccess().stderr())
                .contains(
                        "The others wait for rank 3.",
                        "Garbage collection: rank 3 pauses",
                        "mostly before allReduce at " + line("run", "world.allReduce"));
    }

    @Test
    void aBalancedJobBlamesNobodyAndEveryCallCounts() throws IOException {
        String summary = profile("none").run().assertSuccess().stderr();
        assertThat(summary).contains("No rank holds the others up.").doesNotContain("  - ");
        assertThat(summary.lines()).hasSizeLessThan(25);
        JsonObject report = read("profile.json");
        assertThat(report.get("version").getAsInt()).isEqualTo(1);
        assertThat(countsOf(report))
                .containsEntry("sendRecv", RANKS * Planted.QUICK_CALLS)
                .containsEntry("allReduce", RANKS * Planted.STEPS);
        assertThat(list(read("timeline.json"), "traceEvents")).hasSizeBetween(100, RANKS * 4100);
    }

    @Test
    void eachCallCountsOnceUnderTheProgramsNames() throws IOException {
        profile("files").options("-Dsaved=" + folder.resolve("saved")).run().assertSuccess();
        JsonObject report = read("profile.json");
        assertThat(countsOf(report))
                .containsAllEntriesOf(Map.of(
                        "replaceFile",
                        RANKS,
                        "MpiFile.writeAtAll",
                        RANKS,
                        "ObjectCalls.sort",
                        RANKS,
                        "allReduce",
                        RANKS * Planted.STEPS))
                .doesNotContainKeys("wait", "MpiFile.write", "MpiFile.replace");
        assertThat(list(report, "sites"))
                .extracting(site -> site.get("line").getAsString())
                .contains(line("save", "file.writeAtAll"));
    }

    @Test
    void aJobThatTimesOutLeavesTheCallThatHung() throws IOException {
        assertThat(profile("hang")
                        .options("--timeout", "8")
                        .run()
                        .assertStatus(124)
                        .stderr())
                .contains("5 of them did not finish", "timed out");
        assertThat(list(read("profile.json"), "sites").getFirst().get("line").getAsString())
                .isEqualTo(line("end", "case \"hang\""));
    }

    @Test
    void aJobThatLosesARankLeavesWhatTheOthersHad() throws IOException {
        profile("halt").run().assertStatus(9);
        assertThat(countsOf(read("profile.json")).get("barrier")).isGreaterThanOrEqualTo((RANKS - 1) * Planted.STEPS);
    }

    @Test
    void theSettingDoesTheSameWithoutALauncher() {
        assertThat(Job.java(Planted.class, "threads")
                        .env("JMPI_PROFILE", folder.toString())
                        .run()
                        .assertSuccess()
                        .stderr())
                .containsOnlyOnce("The others wait for rank 3.");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("profile.html", "profile.json", "timeline.json");
    }

    /** Each rank has a host of its own, whose clock is 1,000 s ahead of the last one's. */
    @Test
    void theHostsClocksAreAligned() throws IOException {
        Needs.toRun("time namespaces", "unshare", "--map-root-user", "--time", "--fork", "--monotonic", "1000");
        Job job = Job.jmpirun(
                "--profile",
                folder.toString(),
                "-np",
                "" + RANKS,
                "sh",
                "-c",
                "exec unshare --map-root-user --time --fork --monotonic ${PMI_RANK}000 \"$@\"",
                "sh",
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Planted.class.getName(),
                "slow");
        assertThat(UcxVersion.CONDA_FORGE
                        .onLoopback(job)
                        .env("JMPI_PRETEND_HOSTS", "a,b,c,d,e")
                        .run()
                        .assertSuccess()
                        .stderr())
                .contains("The others wait for rank 3.", "TCP instead of RDMA: messages");
        Map<Integer, List<JsonObject>> barriers = list(read("timeline.json"), "traceEvents").stream()
                .filter(event -> event.get("name").getAsString().equals("barrier"))
                .collect(Collectors.groupingBy(event -> event.get("pid").getAsInt()));
        assertThat(barriers).hasSize(RANKS);
        for (int step = 0; step < Planted.STEPS; step++) {
            double lastEntry = 0;
            double firstExit = Double.MAX_VALUE;
            for (List<JsonObject> events : barriers.values()) {
                double entry = events.get(step).get("ts").getAsDouble();
                lastEntry = Math.max(lastEntry, entry);
                firstExit =
                        Math.min(firstExit, entry + events.get(step).get("dur").getAsDouble());
            }
            assertThat(firstExit)
                    .as("no rank leaves a barrier before all have entered, give or take 10 ms")
                    .isGreaterThan(lastEntry - 10_000);
        }
    }

    @Test
    void aFolderThatCannotBeWrittenIsRefusedBeforeTheJobStarts() {
        assertThat(Job.jmpirun("--profile", "README.md/x", "-np", "1", "true")
                        .run()
                        .assertStatus(2)
                        .stderr())
                .contains("cannot write the profile to README.md/x");
    }

    private Job profile(String fault) {
        return Job.of(RANKS, Planted.class, fault)
                .options("--profile", folder.toString(), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    }

    private JsonObject read(String name) throws IOException {
        return JsonParser.parseString(Files.readString(folder.resolve(name))).getAsJsonObject();
    }

    private static List<JsonObject> list(JsonObject parent, String name) {
        return parent.getAsJsonArray(name).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    private static Map<String, Integer> countsOf(JsonObject report) {
        return list(report, "calls").stream()
                .collect(Collectors.toMap(
                        call -> call.get("call").getAsString(),
                        call -> call.get("count").getAsInt()));
    }

    private static String line(String method, String code) throws IOException {
        String source = Files.readString(Job.CHECKOUT.resolve("tests/src/test/java/jmpi/tests/profile/Planted.java"));
        return Planted.class.getName() + "." + method + "(Planted.java:"
                + source.substring(0, source.indexOf(code)).lines().count() + ")";
    }
}
