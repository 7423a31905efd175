package jmpi.perf.app;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jmpi.internal.settings.Spelling;
import jmpi.perf.util.Averages;
import jmpi.perf.util.Installation;
import jmpi.perf.util.Subcommand;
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
        for (String pattern : patterns) {
            List<double[]> results = new ArrayList<>();
            for (int run = 0; run < runs; run++) {
                results.add(time(pattern, kind));
            }
            System.out.printf("%-11s", Pattern.valueOf(pattern).label());
            for (int i = 0; i < results.getFirst().length; i++) {
                int column = i;
                double median = Averages.median(results.stream().mapToDouble(result -> result[column]));
                System.out.printf(Locale.ROOT, i < AppJob.FIRST_STEPS.size() ? "%10.0f" : "%10.2f", median);
            }
            System.out.println();
        }
        return 0;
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

    private double[] time(String pattern, String kind) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Installation.jmpirun(), "-np", Integer.toString(ranks)));
        command.addAll(launcherOptions);
        command.addAll(List.of("-cp", Installation.classPath(), AppJob.class.getName(), pattern, kind));
        Process job = start(new ProcessBuilder(command));
        double[] result = job.inputReader()
                .lines()
                .filter(line -> line.contains(AppJob.RESULT))
                .flatMap(line -> Stream.of(line.split(AppJob.RESULT + " ", 2)[1].split(" ", 0)))
                .mapToDouble(Double::parseDouble)
                .toArray();
        if (job.waitFor() != 0 || result.length == 0) {
            throw new IOException("the job gave no result, and ended with status " + job.exitValue());
        }
        return result;
    }
}
