package jmpi.internal.services.report;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jmpi.internal.base.json.Json;
import jmpi.internal.engine.profile.Timeline;
import jmpi.internal.engine.profile.Timeline.Span;

/** The ranks' timelines in the Trace Event format, in which a rank is a process and times are in microseconds. */
final class TraceEvents {
    private TraceEvents() {}

    static String of(List<RankReport> reports) {
        StringJoiner events = new StringJoiner(",\n", "{\"traceEvents\":[\n", "\n]}\n");
        Map<String, String> quoted = new HashMap<>();
        long firstNs = reports.stream()
                .mapToLong(report -> report.profile().startNs())
                .min()
                .orElseThrow();
        for (RankReport report : reports) {
            Timeline timeline = report.profile().timeline();
            String title = "rank " + report.rank() + " on " + report.host()
                    + (timeline.shortestNs() == 0
                            ? ""
                            : ", calls from " + Math.ceilDiv(timeline.shortestNs(), 1000) + " us");
            events.add(Json.of(
                    Map.of("ph", "M", "name", "process_name", "pid", report.rank(), "args", Map.of("name", title))));
            for (Span span : timeline.spans()) {
                StringJoiner details = new StringJoiner(",", "{", "}");
                if (!span.line().isEmpty()) {
                    details.add("\"line\":" + quoted.computeIfAbsent(span.line(), Json::of));
                }
                if (span.peer() >= 0) {
                    details.add("\"waitedFor\":" + span.peer());
                }
                events.add("{\"ph\":\"X\",\"name\":" + quoted.computeIfAbsent(span.call(), Json::of) + ",\"pid\":"
                        + report.rank() + ",\"tid\":" + span.thread() + ",\"ts\":" + (span.startNs() - firstNs)
                        + "e-3,\"dur\":" + span.ns() + "e-3,\"args\":" + details + "}");
            }
        }
        return events.toString();
    }
}
