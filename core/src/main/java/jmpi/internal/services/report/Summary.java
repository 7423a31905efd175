package jmpi.internal.services.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import jmpi.internal.engine.profile.CallSite;
import jmpi.internal.services.report.JobReport.Rank;
import jmpi.internal.services.report.JobReport.Site;

/** A job's profile on one screen. */
final class Summary {
    private static final int MAX_RANKS = 8;
    private static final int MAX_SITES = 5;

    private Summary() {}

    static String of(JobReport report, Path page) {
        List<String> lines = new ArrayList<>();
        lines.add("profile of " + report.size() + (report.size() == 1 ? " rank" : " ranks") + " over "
                + time(report.seconds()) + "; the rest is in " + page);
        long unfinished =
                report.size() - report.ranks().stream().filter(Rank::finished).count();
        if (unfinished > 0) {
            lines.add("  " + unfinished + " of them did not finish, and count as far as they had reported.");
        }
        lines.add("   rank  computing    in jmpi  (waiting)      in GC");
        for (Rank rank : shown(report)) {
            lines.add(String.format(
                    Locale.ROOT,
                    "%7d %10s %10s %10s %10s",
                    rank.rank(),
                    time(rank.computeSeconds()),
                    time(rank.mpiSeconds()),
                    time(rank.waitSeconds()),
                    time(rank.gcSeconds())));
        }
        if (report.ranks().size() > MAX_RANKS) {
            lines.add("  These are the busiest ranks, the median and the least busy.");
        }
        lines.add(
                report.waitedFor() < 0
                        ? "  No rank holds the others up."
                        : "  The others wait for rank " + report.waitedFor() + ".");
        lines.add("  Costliest calls, as the mean of all ranks:");
        for (Site site : report.sites().stream().limit(MAX_SITES).toList()) {
            double mean = site.seconds() / report.ranks().size();
            lines.add(String.format(
                    Locale.ROOT,
                    "%12s %3.0f%%  %s",
                    time(mean),
                    100 * mean / report.seconds(),
                    new CallSite(site.call(), site.line())));
        }
        report.findings().forEach(finding -> lines.add("  - " + finding.text().replace(". ", ".\n    ")));
        return String.join("\n", lines);
    }

    static String time(double seconds) {
        return String.format(Locale.ROOT, seconds < 10 ? "%.3f s" : "%.1f s", seconds);
    }

    private static List<Rank> shown(JobReport report) {
        if (report.ranks().size() <= MAX_RANKS) {
            return report.ranks();
        }
        List<Rank> byLoad = report.ranks().stream()
                .sorted(Comparator.comparingDouble(rank -> -rank.computeSeconds() - rank.gcSeconds()))
                .toList();
        return IntStream.of(0, 1, 2, byLoad.size() / 2, byLoad.size() - 1)
                .mapToObj(byLoad::get)
                .toList();
    }
}
