package jmpi.tests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jmpi.tests.Browser;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
    private static final String TABLE = """
            # Machine : </script><script>document.title='broken'</script> /*script*/ $1
            # Benchmarking <b>Odd</b>
            # #processes = 2
            #bytes #repetitions t[usec] Mbytes/sec
            8 1000 %s 1.00
            1024 1000 2.00 1.00
            """;

    @TempDir
    Path folder;

    @Test
    void runsPairsAndSavesWhatGivesTheSameReportAgain() {
        String[] live = {
            "--peer",
            "jmpirun -np 2 jmpi-imb -buffer array",
            "--both",
            "-off_cache 1 -msglog 3:4 -iter 5",
            "--pairs",
            "2",
            "-o",
            "my run",
            "pingpong"
        };
        assertThat(compare(live).assertSuccess().stdout()).contains("PingPong", "of 2 cells");
        Path run = folder.resolve("my run");
        assertThat(run.resolve("ratios.csv")).content().contains("\nPingPong,1,2,8,2,", "\nPingPong,1,2,16,2,");
        assertThat(run.resolve("report.html"))
                .content()
                .contains("back to back", "-buffer array -off_cache 1 -msglog 3:4", "CPUs");

        compare("--jmpi-output", "my run/jmpi.txt", "--peer-output", "my run/peer.txt", "-o", "again")
                .assertSuccess();
        assertThat(folder.resolve("again/report.html")).hasSameTextualContentAs(run.resolve("report.html"));
        assertThat(compare(live).assertStatus(2).stderr()).contains("holds earlier results");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false                         | ended with status 1
            true                          | printed no table
            echo "# Benchmarking Bcast" # | printed other tables than Barrier's
            """)
    void aPeerThatDoesNotRunTheBenchmarkIsNamedAtOnce(String peer, String fault) {
        assertThat(compare("--peer", peer, "--jmpi", "echo '# Benchmarking'", "Barrier", "Bcast")
                        .assertStatus(1)
                        .stderr())
                .contains("'" + peer + " Barrier' " + fault)
                .doesNotContain("[2/2]");
    }

    @Test
    void savedOutputGivesTheShapeOfTheJob() throws IOException {
        Files.writeString(
                folder.resolve("theirs"),
                TABLE.formatted("1.00")
                        .replace("<b>Odd</b>", "Multi-Bcast")
                        .replace("#processes = 2", "( 2 groups of 2 processes each )"));
        assertThat(compare("--peer-output", "theirs", "--pairs", "1", "--both", "-msglog 3:3 -iter 2 -time 0.2")
                        .assertSuccess()
                        .stdout())
                .containsPattern("Bcast +2 groups of 2 ranks +mean");
    }

    @Test
    void aBrowserDrawsThePlotsMarksTheLossAndShowsTextAsText() throws IOException {

        Files.writeString(folder.resolve("ours"), TABLE.formatted("3.00"));
        Files.writeString(folder.resolve("theirs"), TABLE.formatted("1.00").replace("2.00", "8.00"));
        compare("--jmpi-output", "ours", "--peer-output", "theirs", "-o", ".").assertSuccess();
        String page = Browser.load(folder.resolve("report.html"), folder);
        assertThat(page)
                .contains("loses 1 of 2 cells", "&lt;b&gt;Odd&lt;/b&gt;", "&lt;/script&gt; /*script*/ $1")
                .doesNotContain("<title>broken");
        assertThat(found("class=\"lost\"[^>]*>([^<]*)", page)).containsExactly("3.00");
        assertThat(found("<canvas [^>]*width=\"([1-9])", page)).hasSize(4);
    }

    private JobResult compare(String... arguments) {
        return Job.tool("jmpi-bench", arguments).options("compare").in(folder).run();
    }

    private static Stream<String> found(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }
}
