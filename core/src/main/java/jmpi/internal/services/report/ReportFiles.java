package jmpi.internal.services.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jmpi.internal.base.json.Json;

/** Writes a job's profile into its folder. */
public final class ReportFiles {
    private static final Pattern SLOT = Pattern.compile("/\\*(data|script)\\*/");

    private ReportFiles() {}

    /** Takes the reports of at least one of the job's ranks, in rank order, and returns the summary. */
    public static String write(Path folder, int size, List<RankReport> reports) throws IOException {
        JobReport report = JobReport.of(size, reports);
        String json = Json.of(report);
        Map<String, String> parts = Map.of("data", json, "script", resource("page.js"));
        String html = SLOT.matcher(resource("page.html"))
                .replaceAll(slot -> Matcher.quoteReplacement(requireNonNull(parts.get(slot.group(1)))));
        Path page = Files.createDirectories(folder).resolve("profile.html");
        replace(folder.resolve("profile.json"), json.getBytes(UTF_8));
        replace(folder.resolve("timeline.json"), TraceEvents.of(reports).getBytes(UTF_8));
        replace(page, html.getBytes(UTF_8));
        return Summary.of(report, page);
    }

    public static String describeFailure(Path folder, Throwable cause) {
        return "cannot write the profile to " + folder + ": " + cause;
    }

    /** A reader sees the old file or the new one, whole. */
    static void replace(Path file, byte[] content) throws IOException {
        Path draft = file.resolveSibling("." + file.getFileName() + "-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            Files.move(Files.write(draft, content), file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(ReportFiles.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
