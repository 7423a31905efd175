package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertPrints;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Placement on hwloc's synthetic topologies, and real binding on this machine. */
class BindingTest {
    private static final String TWO_SOCKETS = "package:2 group:2 [numa] core:2 pu:2";
    private static final String[] OWN_CPUS = {"sh", "-c", "taskset -cp $$ | cut -d: -f2"};

    BindingTest() {
        Needs.file(Path.of("/usr/include/hwloc.h"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "auto | 0-7 8-15",
                "auto | 0-3 4-9 10-15",
                "auto | 0-1 2-3 4-5 6-7 8-9 10-11 12-13 14-15",
                "auto | 0-15 0-15 0-15 0-15 0-15 0-15 0-15 0-15 0-15",
                "core | 0-1 8-9",
                "numa | 0-3 0-3 4-7 8-11 12-15",
                "socket | 0-7 0-7 8-15 8-15",
                "none | 0-15 0-15"
            })
    void ranksArePlaced(String policy, String cpus) {
        String[] expected = cpus.split(" ");
        JobResult result = Job.jmpirun("-np", "" + expected.length, "--bind-to", policy, "--report-bindings", "true")
                .env("HWLOC_SYNTHETIC", TWO_SOCKETS)
                .run();
        assertThat(result.assertSuccess().stderr().lines().map(line -> line.replaceAll(".* CPUs (\\S+) .*", "$1")))
                .containsExactly(expected);
    }

    @Test
    void theReportNamesEveryLevel() {
        JobResult result = Job.jmpirun("-np", "2", "--report-bindings", "true")
                .env("HWLOC_SYNTHETIC", TWO_SOCKETS)
                .run();
        assertThat(result.stderr()).contains("rank 1 is bound to CPUs 8-15 (cores 4-7, NUMA nodes 2-3, socket 1)");
    }

    @Test
    void aProcessIsBoundFromItsStart() {
        Needs.that(Runtime.getRuntime().availableProcessors() > 1, "two CPUs");
        List<String> bound = Job.jmpirun(OWN_CPUS)
                .options("-np", "2", "--bind-to", "core", "--report-bindings")
                .run()
                .assertSuccess()
                .lines();
        assertThat(bound).hasSize(2).allMatch(cpus -> cpus.matches(" \\d+([,-]\\d+)?"));
        String all = Job.command(Path.of("env"), OWN_CPUS).run().lines().getFirst();
        assertPrints(Job.jmpirun(OWN_CPUS).options("-np", "2", "--bind-to", "none"), all, all);
        if (!Job.tool("jmpi-info").env("UCX_NET_DEVICES", "lo").run().stdout().contains("cores: 1,")) {
            assertThat(bound).doesNotHaveDuplicates();
        }
    }

    @Test
    void ranksStayInsideTheGivenCpus() {
        String last =
                Job.command(Path.of("env"), OWN_CPUS).run().stdout().strip().replaceAll(".*\\D", "");
        assertPrints(
                Job.jmpirun(OWN_CPUS).options("-np", "2", "--bind-to", "core").under("taskset", "-c", last),
                " " + last,
                " " + last);
    }

    @Test
    void withoutHwlocJobsRunUnlessBindingWasDemanded() {
        String[] hidden = {
            "unshare", "-rm", "sh", "-c", "mount --bind /dev/null /usr/lib/*/libhwloc.so.15 && exec \"$@\"", "sh"
        };
        Needs.toRun("mount namespaces", hidden);
        assertPrints(Programs.report("size").under(hidden), "0 2", "1 2");
        Programs.assertOneMessage(
                Programs.report("size")
                        .options("--bind-to", "core")
                        .under(hidden)
                        .run(),
                2,
                "libhwloc15");
    }
}
