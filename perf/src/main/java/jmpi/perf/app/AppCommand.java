package jmpi.perf.app;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.internal.startup.settings.Spelling;
import jmpi.perf.util.Averages;
import jmpi.perf.util.Installation;
import jmpi.perf.util.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** Runs {@link AppJob} in new JVMs for each pattern, and prints a table of the medians. */
@Command(
        name = "jmpi-bench app",
        sortOptions = false,
        separator = " ",
        customSynopsis = "jmpi-bench app [OPTION...] [-np N] [JMPIRUN OPTION...]",
        description = "Times patterns of applications, in a cold JVM and in the steady state.")
public final class AppCommand extends Subcommand {
    private static final int COLUMNS = AppJob.FIRST_STEPS.size() + AppJob.STEADY_BYTES.size();

    @Option(names = "-np", paramLabel = "N", description = "The number of ranks. Default: 2.")
    private int ranks = 2;

    @Option(names = "--buffer", paramLabel = "shared|direct|array", description = "Default: array.")
    private String buffer = "array";

    @Option(names = "--runs", paramLabel = "N", description = "Jobs for each pattern. Default: 3.")
    private int runs = 3;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "PATTERN",
            description = "Some of stencil, persistent, relay, transpose, gradient and pivot. Default: all.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--peer",
            paramLabel = "COMMAND",
            description = "A shell command that runs app-patterns.c on as many ranks. Adds its times, and the ratios.")
    private @Nullable String peerCommand;

    @Unmatched
    private List<String> launcherOptions = new ArrayList<>();

    @Override
    public int run() throws IOException, InterruptedException {
        String kind = constantFor("kind of buffer", buffer, List.of("shared", "direct", "array"));
        List<String> labels = Stream.of(Pattern.values()).map(Pattern::label).toList();
        List<String> patterns = (only.isEmpty() ? labels : only)
                .stream().map(name -> constantFor("pattern", name, labels)).toList();
        if (runs < 1 || ranks < 2) {
            throw new IllegalArgumentException("--runs must be 1 or more, and -np 2 or more");
        }
        printHeading();
        List<double[]> ratioRows = new ArrayList<>();
        for (String pattern : patterns) {
            String label = Pattern.valueOf(pattern).label();
            List<double[]> own = new ArrayList<>();
            List<double[]> peers = new ArrayList<>();
            List<double[]> ratios = new ArrayList<>();
            for (int run = 0; run < runs; run++) {
                double[] times = time(jobOf(pattern, kind));
                own.add(times);
                if (peerCommand != null) {
                    double[] peerTimes = time(List.of("sh", "-c", peerCommand + " " + label));
                    peers.add(peerTimes);
                    ratios.add(IntStream.range(0, COLUMNS)
                            .mapToDouble(i -> times[i] / peerTimes[i])
                            .toArray());
                }
            }
            print(label, byColumn(own, Averages::median));
            if (peerCommand != null) {
                ratioRows.add(byColumn(ratios, Averages::median));
                print("  peer", byColumn(peers, Averages::median));
                print("  ratio", ratioRows.getLast());
            }
        }
        if (peerCommand != null) {
            print("mean ratio", byColumn(ratioRows, Averages::geometricMean));
        }
        return 0;
    }

    private static double[] byColumn(List<double[]> rows, ToDoubleFunction<DoubleStream> average) {
        return IntStream.range(0, COLUMNS)
                .mapToDouble(column -> average.applyAsDouble(rows.stream().mapToDouble(row -> row[column])))
                .toArray();
    }

    private static void print(String label, double[] row) {
        System.out.printf("%-11s", label);
        DoubleStream.of(row).forEach(value -> System.out.printf(Locale.ROOT, "%10.2f", value));
        System.out.println();
    }

    private static String constantFor(String what, String given, List<String> labels) {
        return Spelling.oneOf(what, given.toLowerCase(Locale.ROOT), labels).toUpperCase(Locale.ROOT);
    }

    private static void printHeading() {
        System.out.printf(
                "%-11s%30s%50s%n%-11s",
                "", "ms for first steps of " + AppJob.COLD_BYTES + " B", "us for a steady step, by bytes", "pattern");
        Stream.concat(AppJob.FIRST_STEPS.stream(), AppJob.STEADY_BYTES.stream())
                .forEach(number -> System.out.printf(Locale.ROOT, "%10d", number));
        System.out.println();
    }

    private List<String> jobOf(String pattern, String kind) {
        List<String> command = new ArrayList<>(List.of(Installation.jmpirun(), "-np", Integer.toString(ranks)));
        command.addAll(launcherOptions);
        command.addAll(List.of("-cp", Installation.classPath(), AppJob.class.getName(), pattern, kind));
        return command;
    }

    private static double[] time(List<String> command) throws IOException, InterruptedException {
        Process job = start(new ProcessBuilder(command));
        double[] result = job.inputReader()
                .lines()
                .filter(line -> line.contains(AppJob.RESULT))
                .flatMap(line -> Stream.of(line.split(AppJob.RESULT + " ", 2)[1].split(" ", 0)))
                .mapToDouble(Double::parseDouble)
                .toArray();
        if (job.waitFor() != 0 || result.length != COLUMNS) {
            throw new IOException((command.contains(AppJob.class.getName()) ? "the job" : "the peer")
                    + " gave no result, and ended with status " + job.exitValue());
        }
        return result;
    }
}
