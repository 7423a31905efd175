package jmpi.internal.services.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import jmpi.internal.engine.profile.CallSite;
import jmpi.internal.engine.profile.RankProfile;
import jmpi.internal.engine.profile.RankProfile.Sample;
import jmpi.internal.engine.profile.TrafficCounter;
import jmpi.internal.services.report.JobReport.Finding;

/** Works out what slows a job down. It says nothing of a cause that costs less than a sixth of the run. */
final class Findings {
    private static final int SIGNIFICANT_PART = 6;

    /** Ranks differ by this much from loading classes and compiling alone. */
    private static final long MIN_SIGNIFICANT_NS = 100_000_000;

    private static final int MAX_LATE_SENDERS = 2;
    private static final long MIN_ARRAY_BYTES = 16 << 20;
    private static final long MIN_EVICTIONS = 100;
    private static final int LOOK_UPS_PER_EVICTION = 10;
    private static final CallSite NOWHERE = new CallSite("", "");

    /** The rank with the most of some time, by how much that exceeds the others' median, and where. */
    private record Outlier(RankReport report, long ns, long excessNs, CallSite site) {}

    private record Lateness(int sender, RankReport receiver, long ns) {}

    final long runNs;

    private final List<RankReport> reports;
    private final Map<Integer, RankReport> byRank = new HashMap<>();
    private final long significantNs;

    Findings(List<RankReport> reports) {
        this.reports = reports;
        this.runNs = reports.stream()
                .mapToLong(report -> report.profile().elapsedNs())
                .max()
                .orElseThrow();
        this.significantNs = Math.max(MIN_SIGNIFICANT_NS, runNs / SIGNIFICANT_PART);
        reports.forEach(report -> byRank.put(report.rank(), report));
    }

    static Map<CallSite, Long> bySite(RankReport report, ToLongFunction<Sample> time) {
        Map<CallSite, Long> sums = new HashMap<>();
        report.profile().samples().forEach(sample -> sums.merge(sample.site(), time.applyAsLong(sample), Long::sum));
        return sums;
    }

    /** Returns the rank that holds the others up, or -1. */
    int waitedFor() {
        Outlier busiest = outlier(times -> times.computeNs() + times.gcNs(), Sample::computeNs);
        return busiest.excessNs >= significantNs
                ? busiest.report.rank()
                : lateness().stream().findFirst().map(Lateness::sender).orElse(-1);
    }

    List<Finding> all() {
        List<Finding> found = new ArrayList<>();
        findImbalance(found);
        findCollections(found);
        lateness().forEach(late -> found.add(describe(late)));
        findArrays(found);
        findNetwork(found);
        return found;
    }

    private void findImbalance(List<Finding> found) {
        Outlier most = outlier(RankProfile::computeNs, Sample::computeNs);
        if (most.excessNs >= significantNs) {
            found.add(finding(
                    "imbalance",
                    most.report.rank(),
                    most.site,
                    "Imbalance: rank %d computes for %s, and a typical rank for %s. The extra time goes %s. Give it less work, or check whether it shares its core.",
                    most.report.rank(),
                    time(most.ns),
                    time(most.ns - most.excessNs),
                    before(most.site)));
        }
    }

    private void findCollections(List<Finding> found) {
        Outlier most = outlier(RankProfile::gcNs, Sample::gcNs);
        String advice = " Allocate less there, or give the JVM a larger heap.";
        if (most.excessNs >= significantNs) {
            found.add(finding(
                    "gc",
                    most.report.rank(),
                    most.site,
                    "Garbage collection: rank %d pauses for %s, mostly %s." + advice,
                    most.report.rank(),
                    time(most.ns),
                    before(most.site)));
        } else if (most.ns - most.excessNs >= significantNs) {
            CallSite site = largest(bySite(most.report, Sample::gcNs));
            found.add(finding(
                    "gc",
                    -1,
                    site,
                    "Garbage collection: a typical rank pauses for %s, mostly %s." + advice,
                    time(most.ns - most.excessNs),
                    before(site)));
        }
    }

    /** Finds senders that receivers wait long for. Skips a sender that waits much itself, since it is not the cause. */
    private List<Lateness> lateness() {
        Map<Integer, Lateness> worst = new HashMap<>();
        for (RankReport receiver : reports) {
            Map<Integer, Long> waits = new HashMap<>();
            receiver.profile().samples().forEach(sample -> waits.merge(sample.sender(), sample.waitNs(), Long::sum));
            waits.forEach((sender, ns) -> {
                if (ns >= significantNs
                        && byRank.get(sender) instanceof RankReport other
                        && other.profile().mpiNs() < ns / 2) {
                    worst.merge(sender, new Lateness(sender, receiver, ns), (a, b) -> a.ns >= b.ns ? a : b);
                }
            });
        }
        return worst.values().stream()
                .sorted(Comparator.comparingLong(late -> -late.ns))
                .limit(MAX_LATE_SENDERS)
                .toList();
    }

    private Finding describe(Lateness late) {
        RankReport sender = requireNonNull(byRank.get(late.sender));
        CallSite receive =
                largest(bySite(late.receiver, sample -> sample.sender() == late.sender ? sample.waitNs() : 0));
        CallSite send = largest(bySite(sender, sample -> sample.sends() ? sample.computeNs() + sample.gcNs() : 0));
        CallSite site = send.equals(NOWHERE) ? largest(bySite(sender, Sample::computeNs)) : send;
        return finding(
                "late-sender",
                late.sender,
                site,
                "Late sender: rank %d waits for %s in %s, while rank %d spends its time %s. Send earlier, or let the receiver work after an irecv.",
                late.receiver.rank(),
                time(late.ns),
                receive,
                late.sender,
                before(site));
    }

    private void findArrays(List<Finding> found) {
        long arrayBytes = sum(report ->
                Math.min(report.stagedBytes(), report.profile().traffic().longArrayBytes()));
        long allBytes = sum(report -> report.profile().traffic().bytesTo().stream()
                .mapToLong(Long::longValue)
                .sum());
        long movingNs =
                sum(report -> report.profile().mpiNs() - report.profile().waitNs()) / reports.size();
        if (arrayBytes >= Math.max(MIN_ARRAY_BYTES, allBytes / 2) && movingNs >= runNs / SIGNIFICANT_PART) {
            found.add(finding(
                    "arrays",
                    -1,
                    NOWHERE,
                    "Large messages from arrays: %d MiB went in messages of %d KiB or more from the Java heap, and took an extra copy. For RDMA, arrays are %s. Inside a host, buffers from mpi.allocate save that copy.",
                    arrayBytes >> 20,
                    TrafficCounter.LONG_MESSAGE_BYTES >> 10,
                    reports.getFirst().arrays()));
        }
    }

    private void findNetwork(List<Finding> found) {
        long evictions = sum(RankReport::cacheEvictions);
        if (evictions >= Math.max(MIN_EVICTIONS, sum(RankReport::cacheLookUps) / LOOK_UPS_PER_EVICTION)) {
            found.add(finding(
                    "evictions",
                    -1,
                    NOWHERE,
                    "Evictions: the registration cache gave up %d registrations to make room. Raise ulimit -l, or reuse fewer buffers.",
                    evictions));
        }
        reports.stream()
                .filter(report -> report.tcpReason() != null
                        && report.profile().traffic().remoteBytes() > 0
                        && report.profile().mpiNs() >= significantNs)
                .findFirst()
                .ifPresent(report -> found.add(finding(
                        "tcp",
                        -1,
                        NOWHERE,
                        "TCP instead of RDMA: messages between hosts went over TCP%s. If the hosts have InfiniBand or RoCE, run jmpi-info on them.",
                        requireNonNull(report.tcpReason()).isEmpty() ? "" : " (" + report.tcpReason() + ")")));
    }

    private Outlier outlier(ToLongFunction<RankProfile> time, ToLongFunction<Sample> timeAtSite) {
        List<RankReport> sorted = reports.stream()
                .sorted(Comparator.comparingLong(report -> time.applyAsLong(report.profile())))
                .toList();
        RankReport most = sorted.getLast();
        RankReport typical = sorted.get((sorted.size() - 1) / 2);
        Map<CallSite, Long> excess = bySite(most, timeAtSite);
        bySite(typical, timeAtSite).forEach((site, ns) -> excess.merge(site, -ns, Long::sum));
        long ns = time.applyAsLong(most.profile());
        return new Outlier(most, ns, ns - time.applyAsLong(typical.profile()), largest(excess));
    }

    private long sum(ToLongFunction<RankReport> part) {
        return reports.stream().mapToLong(part).sum();
    }

    private static CallSite largest(Map<CallSite, Long> times) {
        return times.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(NOWHERE);
    }

    private static String before(CallSite site) {
        return (site.call().isEmpty() ? "in " : "before ") + site;
    }

    private static String time(long ns) {
        return Summary.time(JobReport.seconds(ns));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static Finding finding(String kind, int rank, CallSite site, String format, Object... values) {
        return new Finding(kind, rank, site.line(), String.format(Locale.ROOT, format, values));
    }
}
