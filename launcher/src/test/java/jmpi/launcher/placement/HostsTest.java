package jmpi.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jmpi.launcher.cli.JobPlanner;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.util.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From the user's or the scheduler's hosts to each rank's host. */
class HostsTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a slots=2\nb\n",
                "a:2\nb:1",
                "a\nb\nA\n",
                "\uFEFFa:2\r\n\r\nb\r\n",
                "a:2\rb\r",
                "# two hosts\n\ta\tSLOTS = 2  # big\n\n b \n",
                "a\u00A0cpu=2\nb"
            })
    void hostfilesAsPeopleSaveThemMeanTheSame(String text) throws IOException {
        assertThat(hostsOf(read(text), false, OptionalInt.empty())).isEqualTo("a a b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-oProxyCommand=x | '-oProxyCommand=x' is not a host name",
                "b;reboot | 'b;reboot' is not a host name",
                "b:0 | the number of slots must be 1 or more, not '0'",
                "b slots=99999999999 | the number of slots must be 1 or more",
                "b slot=2 | 'slot=2' is not understood",
                "b slots=3 max_slots=2 | slots is above max_slots"
            },
            quoteCharacter = '"')
    void aMalformedLineIsNamedByNumber(String line, String cause) {
        assertThatThrownBy(() -> read("a\n\n" + line))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("hosts, line 3: " + cause);
    }

    @Test
    void emptyAndEndlessFilesAreRefused() {
        assertThatThrownBy(() -> read("# none\n")).hasMessageEndingWith("names no host");
        assertThatThrownBy(() -> HostParser.readFile("/dev/zero")).hasMessageContaining("the limit is 4 MiB");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a:2,b:2 | false | 3 | a a b",
                "a:2,b:2 | true | 3 | a b a",
                "a:3,b | true | 4 | a b a a",
                "a:2,b | false | 7 | a a b a a b a",
                "a,b,a | false | 3 | a a b"
            })
    void ranksAreMapped(String list, boolean byNode, int ranks, String expected) {
        assertThat(hostsOf(HostParser.parseList(list), byNode, OptionalInt.of(ranks)))
                .isEqualTo(expected);
    }

    @Test
    void maxSlotsHolds() throws IOException {
        assertThat(hostsOf(read("a slots=1 max_slots=1\nb"), false, OptionalInt.of(4)))
                .isEqualTo("a b b b");
        assertThatThrownBy(() -> hostsOf(read("a max_slots=2"), false, OptionalInt.of(3)))
                .hasMessageContaining("only 2 of the 3 ranks");
    }

    @Test
    void slurmsCountsAreExpanded() {
        HostList hosts = new HostList();
        Slurm.addHosts(hosts, List.of("a", "b", "c"), Map.of("SLURM_TASKS_PER_NODE", "2(x2),1"), "");
        assertThat(hostsOf(hosts, false, OptionalInt.empty())).isEqualTo("a a b b c");
    }

    @Test
    void lsfAndGridEngineGiveTheirHosts() throws IOException {
        Path slots = Files.writeString(folder.resolve("lsf"), "a\na\nb\n");
        Path queues = Files.writeString(folder.resolve("sge"), "a 2 all.q@a UNDEFINED\r\n\r\nb 1 all.q@b 0,1:0,2\r\n");
        for (Map<String, String> environment : List.of(
                Map.of("LSB_MCPU_HOSTS", "a 2 b 1 "),
                Map.of("LSB_HOSTS", "a a b"),
                Map.of("LSB_DJOB_HOSTFILE", slots.toString(), "LSB_HOSTS", "a"),
                Map.of("PE_HOSTFILE", queues.toString()))) {
            assertThat(hostsOf(Scheduler.allocation(environment).orElseThrow(), false, OptionalInt.empty()))
                    .as("%s", environment)
                    .isEqualTo("a a b");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'-H a:3,b:2 -bynode', a b a b a",
        "'-H a:3,b:2 -np 4 --rank-by node', a b a a",
        "'-H a:3,b:2 -np 4 --map-by node --rank-by slot', a a b b",
        "'-H a:3,b --map-by ppr:2:node', a a b b"
    })
    void otherLaunchersMappingOptionsKeepTheirMeaning(String options, String expected) throws IOException {
        RankMap rankMap = JobPlanner.plan((options + " true").split(" "), new StandardStreams())
                .orElseThrow()
                .rankMap();
        assertThat(IntStream.range(0, rankMap.size()).mapToObj(rankMap::hostName))
                .containsExactly(expected.split(" "));
    }

    private HostList read(String text) throws IOException {
        return HostParser.readFile(
                Files.writeString(folder.resolve("hosts"), text).toString());
    }

    private static String hostsOf(HostList hosts, boolean byNode, OptionalInt ranks) {
        RankMap rankMap = new RankMap(byNode);
        rankMap.add(0, hosts.entries(), ranks);
        return IntStream.range(0, rankMap.size()).mapToObj(rankMap::hostName).collect(Collectors.joining(" "));
    }
}
