package jmpi.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.SelectionTable;
import jmpi.internal.startup.settings.Setting;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi-info}. */
class InfoTest {
    @Test
    void theJvmFlagsAreAnArgumentFile(@TempDir Path folder) throws IOException {
        String flags =
                Job.tool("jmpi-info", "--jvm-flags").run().assertSuccess().stdout();
        Path file = Files.writeString(folder.resolve("jmpi.flags"), flags);
        Path java = Path.of(System.getProperty("java.home"), "bin/java");
        assertThat(Job.command(java, "@" + file, "-XX:ActiveProcessorCount=1", "-XX:+PrintCommandLineFlags", "-version")
                        .run()
                        .assertSuccess()
                        .stdout())
                .contains("compile-commands.txt", "Tier3InvocationThreshold", "-XX:-UsePerfData", "-XX:+UseG1GC")
                .doesNotContainIgnoringCase("error");
    }

    @Test
    void theJsonHasEveryFinding() {
        JobResult result = UcxVersion.SYSTEM
                .onLoopback(Job.tool("jmpi-info", "--json"))
                .env("JMPI_STATS", "1")
                .env("HWLOC_SYNTHETIC", "package:2 core:3 pu:2")
                .under("prlimit", "--memlock=65536")
                .run();
        JsonObject report =
                JsonParser.parseString(result.assertSuccess().stdout()).getAsJsonObject();
        assertThat(report.keySet())
                .contains(
                        "version",
                        "home",
                        "jdk",
                        "ucx",
                        "rdmaPorts",
                        "interfaces",
                        "lockLimitBytes",
                        "pinBudgetBytes",
                        "topology",
                        "settings",
                        "advice");
        assertThat(report.get("lockLimitBytes").getAsLong()).isEqualTo(65536);
        assertThat(report.get("ucx").toString()).contains("tcp/lo");
        assertThat(report.get("topology")).hasToString("{\"sockets\":2,\"numaNodes\":1,\"cores\":6,\"cpus\":12}");
        assertThat(report.get("settings").toString())
                .contains("\"name\":\"JMPI_STATS\",\"value\":\"1\",\"source\":\"environment\"");
    }

    @Test
    void missingUcxGetsAdvice(@TempDir Path empty) {
        JobResult result =
                Job.tool("jmpi-info").env("JMPI_UCX_HOME", empty.toString()).run();
        assertThat(result.assertSuccess().stdout())
                .contains("UCX         not usable", "Jobs on several hosts use TCP", "libucx0");
    }

    @Test
    void theDocsListEverySettingAndAlgorithm() throws IOException {
        String page = Files.readString(Job.CHECKOUT.resolve("docs/settings.md"));
        for (Setting setting : Setting.values()) {
            assertThat(page)
                    .contains("| `%s` | %s | %s | %s |"
                            .formatted(setting.variable(), setting.form, setting.defaultText, setting.help));
        }
        for (Collective collective : Collective.values()) {
            assertThat(page)
                    .contains("| `%s` | %s |"
                            .formatted(
                                    collective.label(),
                                    String.join(
                                            ", ",
                                            SelectionTable.algorithmsOf(collective)
                                                    .keySet())));
        }
    }
}
