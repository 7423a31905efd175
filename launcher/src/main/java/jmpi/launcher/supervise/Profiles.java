package jmpi.launcher.supervise;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import jmpi.internal.services.report.RankReport;
import jmpi.internal.services.report.ReportFiles;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.os.StandardStreams;

/** Keeps the latest profile of each rank of one job, and writes the report at its end. Any thread may call it. */
final class Profiles {
    private final SortedMap<Integer, String> lines = new TreeMap<>();

    synchronized void add(int rank, String line) {
        lines.put(rank, line);
    }

    /** Does nothing unless the job was profiled. */
    synchronized void report(JobSpec job, StandardStreams streams) {
        if (lines.isEmpty()) {
            return;
        }
        Path given = Path.of(PmiLine.unescape(
                PmiLine.parse(lines.sequencedValues().getFirst()).get("folder", "")));
        Path folder = job.spawnNumber() == 0 ? given : given.resolve("spawn-" + job.spawnNumber());
        try {
            List<RankReport> reports = new ArrayList<>();
            for (String line : lines.values()) {
                reports.add(RankReport.decode(
                        Base64.getDecoder().decode(PmiLine.parse(line).get("report", ""))));
            }
            String summary = ReportFiles.write(folder, job.size(), reports);
            streams.report(
                    job.spawnNumber() == 0
                            ? summary
                            : summary.lines().findFirst().orElseThrow());
        } catch (IOException e) {
            streams.report(ReportFiles.describeFailure(folder, e));
        }
    }
}
