package jmpi.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jmpi.internal.profile.RankProfile.Span;

/** The ranks' timelines in the Trace Event format, in which a rank is a process and times are in microseconds. */
final class TraceEvents {
    record Name(String ph, String name, int pid, Map<String, Object> args) {}

    record Slice(String ph, String name, int pid, long tid, double ts, double dur, Map<String, Object> args) {}

    private TraceEvents() {}

    static String of(List<RankReport> reports) {
        List<Record> events = new ArrayList<>();
        long firstNs = reports.stream()
                .mapToLong(report -> report.profile().startNs())
                .min()
                .orElseThrow();
        for (RankReport report : reports) {
            long shortestUs = Math.ceilDiv(report.profile().shortestSpanNs(), 1000);
            events.add(new Name(
                    "M",
                    "process_name",
                    report.rank(),
                    Map.of(
                            "name",
                            "rank " + report.rank() + " on " + report.host()
                                    + (shortestUs == 0 ? "" : ", calls from " + shortestUs + " us"))));
            for (Span span : report.profile().spans()) {
                Map<String, Object> details = new TreeMap<>();
                if (!span.line().isEmpty()) {
                    details.put("line", span.line());
                }
                if (span.peer() >= 0) {
                    details.put("waitedFor", span.peer());
                }
                events.add(new Slice(
                        "X",
                        span.call(),
                        report.rank(),
                        span.thread(),
                        (span.startNs() - firstNs) / 1e3,
                        span.ns() / 1e3,
                        details));
            }
        }
        return Json.of(Map.of("traceEvents", events));
    }
}
