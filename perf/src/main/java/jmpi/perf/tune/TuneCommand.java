package jmpi.perf.tune;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.TunedChoice;
import jmpi.internal.startup.settings.Setting;
import jmpi.internal.startup.settings.Spelling;
import jmpi.internal.startup.settings.TuningTable;
import jmpi.perf.util.Installation;
import jmpi.perf.util.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** Runs {@link TuningJob}, and stores what it chose. */
@Command(
        name = "jmpi-bench tune",
        sortOptions = false,
        separator = " ",
        customSynopsis = "jmpi-bench tune [OPTION...] -np N [JMPIRUN OPTION...]",
        description = "Times every collective algorithm on a job of this shape, and writes the table for JMPI_TUNING.")
public final class TuneCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The table, which keeps its lines for other shapes. Default: jmpi-tuning.txt.")
    private Path output = Path.of("jmpi-tuning.txt");

    @Option(
            names = "--buffer",
            paramLabel = "shared|direct|array",
            description = "The kind of buffer that your program uses. Default: shared.")
    private String buffer = "shared";

    @Option(names = "--msglog", paramLabel = "MAX", description = "Time lengths up to 2^MAX bytes. Default: 22.")
    private int maxLog = 22;

    @Option(names = "--rounds", paramLabel = "N", description = "Timings of each algorithm at a length. Default: 15.")
    private int rounds = 15;

    @Option(names = "--only", split = ",", paramLabel = "COLLECTIVE", description = "Tune just these. Default: all.")
    private List<String> only = new ArrayList<>();

    @Unmatched
    private List<String> launcherOptions = new ArrayList<>();

    @Override
    public int run() throws IOException, InterruptedException {
        checkOptions();
        // Checked first, so that a table which cannot be written does not cost a whole run.
        var _ = existingTable();
        Path table = Files.exists(output) ? output.toRealPath() : output.toAbsolutePath();
        if (!Files.isWritable(table.resolveSibling("."))) {
            throw new IllegalArgumentException("cannot write in the folder of " + table);
        }
        Process job = start(launcher());
        StringBuilder rows = new StringBuilder();
        job.inputReader().lines().forEach(line -> {
            int mark = line.indexOf(TuningJob.RESULT);
            if (mark < 0) {
                System.out.println(line);
            } else {
                rows.append(line.substring(mark + TuningJob.RESULT.length())).append('\n');
            }
        });
        if (job.waitFor() != 0) {
            return job.exitValue();
        }
        if (rows.isEmpty()) {
            throw new IllegalArgumentException("the job timed nothing, so " + output + " is left alone");
        }
        // Read again: a run for another shape may have ended meanwhile.
        replace(table, merge(existingTable(), TuningTable.parse(TuningTable.heading() + rows)));
        System.out.println("Wrote " + output + ". To use it, set JMPI_TUNING=" + output.toAbsolutePath());
        return 0;
    }

    /** Returns a table's text without the choices that the new ones replace, followed by those. */
    static String merge(String before, TuningTable tuned) {
        Predicate<TunedChoice> isReplaced = old -> tuned.choices().stream().anyMatch(old::isRivalOf);
        return before.lines()
                        .flatMap(line ->
                                TuningTable.choiceOn(line).filter(isReplaced).isEmpty()
                                        ? Stream.of(line)
                                        : commentOn(line).stream())
                        .collect(Collectors.joining("\n", "", "\n"))
                + tuned.rows();
    }

    private static Optional<String> commentOn(String line) {
        return line.contains("#") ? Optional.of(line.substring(line.indexOf('#'))) : Optional.empty();
    }

    /** A job that starts meanwhile reads the old table or the new, and never half of one. */
    private static void replace(Path table, String text) throws IOException {
        Path draft = Path.of(table + "." + UUID.randomUUID());
        try {
            Files.writeString(draft, text);
            if (Files.exists(table)) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(table));
            }
            Files.move(draft, table, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void checkOptions() {
        if (!buffer.matches("(?i)shared|direct|array")) {
            throw new IllegalArgumentException("--buffer " + buffer + ": write shared, direct or array");
        }
        if (maxLog < TuningJob.MIN_LOG || maxLog > TuningJob.MAX_LOG) {
            throw new IllegalArgumentException(
                    "--msglog " + maxLog + ": must be from " + TuningJob.MIN_LOG + " to " + TuningJob.MAX_LOG);
        }
        if (rounds < 1 || rounds > 10_000) {
            throw new IllegalArgumentException("--rounds " + rounds + ": must be from 1 to 10000");
        }
    }

    private String existingTable() {
        if (!Files.exists(output)) {
            return TuningTable.heading();
        }
        try {
            String text = TuningTable.read(output);
            if (text.isBlank()) {
                return TuningTable.heading();
            }
            var _ = TuningTable.parse(text);
            return text;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(output + " is left alone, because " + e.getMessage(), e);
        }
    }

    private List<String> collectives() {
        List<String> all =
                TuningJob.BENCHMARKS.keySet().stream().map(Collective::label).toList();
        return (only.isEmpty() ? all : only)
                .stream()
                        .map(name -> Spelling.oneOf("collective to tune", name.toLowerCase(Locale.ROOT), all))
                        .map(name -> name.toUpperCase(Locale.ROOT))
                        .distinct()
                        .toList();
    }

    private ProcessBuilder launcher() {
        List<String> command = new ArrayList<>(List.of(Installation.jmpirun()));
        command.addAll(launcherOptions);
        command.addAll(List.of("-cp", Installation.classPath(), TuningJob.class.getName()));
        command.addAll(List.of(buffer, Integer.toString(maxLog), Integer.toString(rounds)));
        command.addAll(collectives());
        ProcessBuilder builder = new ProcessBuilder(command);
        // It may name the very table that is still to be written.
        builder.environment().remove(Setting.TUNING.variable());
        return builder;
    }
}
