package jmpi.internal.services.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.internal.engine.profile.CallSite;
import jmpi.internal.engine.profile.RankProfile;
import jmpi.internal.engine.profile.RankProfile.Sample;
import jmpi.internal.engine.profile.RankProfile.Total;
import jmpi.internal.engine.profile.RankProfile.Traffic;
import jmpi.internal.engine.profile.TrafficCounter;

/** A whole job's profile. It is written as {@code profile.json}, so these names are what users' scripts read. */
record JobReport(
        int version,
        int size,
        double seconds,
        int waitedFor,
        List<Finding> findings,
        List<Rank> ranks,
        List<Call> calls,
        List<Site> sites,
        int groupRanks,
        List<List<Long>> bytesSent,
        List<Length> lengths) {
    private static final int VERSION = 1;
    private static final int MAX_SITES = 500;

    /** Its rank is -1 and its line empty if it concerns the whole job. */
    record Finding(String kind, int rank, String line, String text) {}

    record Rank(
            int rank,
            String host,
            boolean finished,
            double computeSeconds,
            double mpiSeconds,
            double waitSeconds,
            double gcSeconds,
            String arrays) {}

    record Call(String call, long count, double seconds, double waitSeconds) {}

    record Site(
            String call, String line, int ranks, double seconds, double waitSeconds, double maxSeconds, int maxRank) {}

    record Length(long fromBytes, long messages, long collectives) {}

    /** Takes the reports of at least one of the job's ranks, in rank order. */
    static JobReport of(int size, List<RankReport> reports) {
        Findings findings = new Findings(reports);
        List<Finding> found = findings.all();
        return new JobReport(
                VERSION,
                size,
                seconds(findings.runNs),
                findings.waitedFor(),
                found,
                reports.stream().map(JobReport::rankOf).toList(),
                callsOf(reports),
                sitesOf(reports),
                TrafficCounter.groupRanks(size),
                matrixOf(size, reports),
                lengthsOf(reports));
    }

    static double seconds(long ns) {
        return Math.round(ns / 1e3) / 1e6;
    }

    private static Rank rankOf(RankReport report) {
        RankProfile times = report.profile();
        return new Rank(
                report.rank(),
                report.host(),
                report.hasFinished(),
                seconds(times.computeNs()),
                seconds(times.mpiNs()),
                seconds(times.waitNs()),
                seconds(times.gcNs()),
                report.arrays());
    }

    private static List<Call> callsOf(List<RankReport> reports) {
        Map<String, Total> sums = new HashMap<>();
        for (RankReport report : reports) {
            for (Total total : report.profile().totals()) {
                sums.merge(
                        total.call(),
                        total,
                        (a, b) -> new Total(a.call(), a.count() + b.count(), a.ns() + b.ns(), a.waitNs() + b.waitNs()));
            }
        }
        return sums.values().stream()
                .sorted(Comparator.comparingLong(sum -> -sum.ns()))
                .map(sum -> new Call(sum.call(), sum.count(), seconds(sum.ns()), seconds(sum.waitNs())))
                .toList();
    }

    private static List<Site> sitesOf(List<RankReport> reports) {
        Map<CallSite, Site> sites = new HashMap<>();
        for (RankReport report : reports) {
            Map<CallSite, Long> waits = Findings.bySite(report, Sample::waitNs);
            Findings.bySite(report, Sample::callNs)
                    .forEach((site, ns) -> sites.merge(
                            site,
                            new Site(
                                    site.call(),
                                    site.line(),
                                    1,
                                    seconds(ns),
                                    seconds(waits.getOrDefault(site, 0L)),
                                    seconds(ns),
                                    report.rank()),
                            JobReport::sum));
        }
        return sites.values().stream()
                .filter(site -> site.seconds > 0)
                .sorted(Comparator.comparingDouble(site -> -site.seconds))
                .limit(MAX_SITES)
                .toList();
    }

    private static Site sum(Site a, Site b) {
        Site longer = a.maxSeconds >= b.maxSeconds ? a : b;
        return new Site(
                a.call,
                a.line,
                a.ranks + b.ranks,
                a.seconds + b.seconds,
                a.waitSeconds + b.waitSeconds,
                longer.maxSeconds,
                longer.maxRank);
    }

    private static List<List<Long>> matrixOf(int size, List<RankReport> reports) {
        int groupRanks = TrafficCounter.groupRanks(size);
        long[][] bytes = new long[Math.ceilDiv(size, groupRanks)][Math.ceilDiv(size, groupRanks)];
        for (RankReport report : reports) {
            for (int to = 0; to < bytes.length; to++) {
                bytes[report.rank() / groupRanks][to] +=
                        report.profile().traffic().bytesTo().get(to);
            }
        }
        return Stream.of(bytes).map(row -> LongStream.of(row).boxed().toList()).toList();
    }

    private static List<Length> lengthsOf(List<RankReport> reports) {
        List<Length> lengths = new ArrayList<>();
        for (int bits = 0; bits < Long.SIZE; bits++) {
            long messages = 0;
            long collectives = 0;
            for (RankReport report : reports) {
                Traffic traffic = report.profile().traffic();
                messages += traffic.messages().get(bits);
                collectives += traffic.collectives().get(bits);
            }
            if (messages + collectives > 0) {
                lengths.add(new Length((1L << bits) >>> 1, messages, collectives));
            }
        }
        return lengths;
    }
}
