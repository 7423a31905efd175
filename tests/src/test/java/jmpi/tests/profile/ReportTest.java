package jmpi.tests.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.internal.engine.profile.CallSite;
import jmpi.internal.engine.profile.RankProfile;
import jmpi.internal.engine.profile.Timeline;
import jmpi.internal.engine.profile.TrafficCounter;
import jmpi.internal.services.report.RankReport;
import jmpi.internal.services.report.ReportFiles;
import jmpi.tests.Browser;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reports of made-up profiles, for jobs that are too large to run here or that need RDMA. */
class ReportTest {
    private static final long SECOND = 1_000_000_000;
    private static final String ODD_NAME = "</script><b>Odd</b> /*script*/ $1 \"é\"";

    @TempDir
    Path folder;

    @Test
    void thePageShowsAThousandRanksAndNamesStayText() throws IOException {
        List<RankReport> reports = IntStream.range(0, 1000)
                .mapToObj(rank -> report(1000, rank, rank == 777 ? 9 : 4, 0, 0))
                .toList();
        assertThat(ReportFiles.write(folder, 1000, reports).lines())
                .hasSizeLessThan(25)
                .contains("  The others wait for rank 777.");
        assertThat(Files.size(folder.resolve("profile.html"))).isLessThan(2 << 20);
        assertThat(Browser.load(folder.resolve("profile.html"), folder))
                .contains(
                        "1,000 ranks over 10.00 s: the others wait for rank 777",
                        "&lt;/script&gt;&lt;b&gt;Odd&lt;/b&gt; /*script*/ $1 \"é\"")
                .containsPattern("class=\"sender\"[^>]*>896<.*class=\"receiver\"[^>]*>896<")
                .containsSubsequence(
                        "title=\"64 B\nmessages: 7,000",
                        "title=\"128 B\nmessages: 0",
                        "title=\"8 KiB\nmessages: 14,000")
                .doesNotContain("<b>");
    }

    @Test
    void theBrowserCheckNoticesAScriptError() throws IOException {
        Path page = Files.writeString(folder.resolve("broken.html"), "<script>missing()</script>");
        Needs.program("chromium");
        assertThatThrownBy(() -> Browser.load(page, folder)).hasMessageContaining("missing is not defined");
    }

    @Test
    void adviceOnArraysAndEvictionsNeedsTheDataForIt() throws IOException {
        assertThat(ReportFiles.write(folder, 1, List.of(report(1, 0, 4, 1L << 30, 500))))
                .contains(
                        "Large messages from arrays: 1024 MiB",
                        "arrays are copied, because of the test",
                        "gave up 500 registrations");
        assertThat(ReportFiles.write(folder, 1, List.of(report(1, 0, 4, 1 << 20, 5))))
                .doesNotContain("  - ");
        assertThat(ReportFiles.write(folder, 1, List.of(report(1, 0, 10, 1L << 30, 0))))
                .doesNotContain("  - ");
    }

    private static RankReport report(int size, int rank, int computeSeconds, long arrayBytes, long evictions) {
        long computeNs = computeSeconds * SECOND;
        long mpiNs = 10 * SECOND - computeNs;
        List<Long> lengths = LongStream.range(0, Long.SIZE)
                .map(bits -> bits % 7 == 0 && bits < 30 ? bits : 0)
                .boxed()
                .toList();
        List<Long> bytesTo = LongStream.range(0, size / TrafficCounter.groupRanks(size))
                .map(to -> 1000L * (to + rank))
                .boxed()
                .toList();
        RankProfile profile = new RankProfile(
                0,
                computeNs,
                mpiNs,
                mpiNs / 2,
                0,
                List.of(new RankProfile.Total("allReduce", 100, mpiNs, mpiNs / 2)),
                List.of(new RankProfile.Sample(
                        new CallSite("allReduce", ODD_NAME), -1, false, mpiNs, mpiNs / 2, computeNs, 0)),
                new Timeline(size),
                new RankProfile.Traffic(bytesTo, lengths, lengths, 0, arrayBytes));
        return new RankReport(
                rank,
                "node" + rank / 32,
                true,
                profile,
                1000,
                evictions,
                arrayBytes,
                "copied, because of the test",
                null);
    }
}
