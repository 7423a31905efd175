package jmpi.perf.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jmpi.bench.Workload;
import jmpi.internal.base.json.Json;

/** A comparison as one HTML page that needs no other file. Its script builds the page from the data, all as text. */
final class Page {
    private static final String LIBRARY = "/META-INF/resources/webjars/chart.js/4.5.1/dist/chart.umd.min.js";
    private static final Pattern SLOT = Pattern.compile("/\\*(library|data|script)\\*/");

    private record Series(String benchmark, String shape, double mean, int messages, List<Comparison.Row> rows) {}

    private record Data(
            String verdict,
            double mean,
            double floor,
            String leftOut,
            List<Series> tables,
            Map<String, String> jmpi,
            Map<String, String> peer) {}

    private Page() {}

    static String of(Comparison comparison, ImbOutput jmpi, ImbOutput peer) throws IOException {
        Data data = new Data(
                comparison.verdict(),
                comparison.mean(),
                Comparison.FLOOR_MICROSECONDS,
                comparison.unmatched().isEmpty() ? "" : TextReports.describeUnmatched(comparison),
                comparison.tables().stream().map(Page::series).toList(),
                jmpi.facts(),
                peer.facts());
        // Json escapes angle brackets, so no text can end the element that holds it.
        Map<String, String> parts =
                Map.of("library", resource(LIBRARY), "data", Json.of(data), "script", resource("page.js"));
        return SLOT.matcher(resource("page.html"))
                .replaceAll(slot -> Matcher.quoteReplacement(requireNonNull(parts.get(slot.group(1)))));
    }

    private static Series series(Comparison.Table table) {
        return new Series(
                table.benchmark(),
                table.shape(),
                table.mean(),
                Workload.messagesPerTime(table.benchmark()),
                table.rows());
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
