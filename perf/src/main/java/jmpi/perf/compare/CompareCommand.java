package jmpi.perf.compare;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jmpi.bench.Workload;
import jmpi.internal.startup.settings.Spelling;
import jmpi.perf.util.Installation;
import jmpi.perf.util.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs or reads both sides, and writes the reports. */
@Command(
        name = "jmpi-bench compare",
        sortOptions = false,
        separator = " ",
        customSynopsis = {
            "jmpi-bench compare --peer 'mpiexec -n 2 IMB-MPI1' [OPTION...] [BENCHMARK...]",
            "       jmpi-bench compare --peer-output FILE [--jmpi-output FILE] [OPTION...]"
        },
        description = "Compares jmpi with another MPI, and writes ratios.csv and report.html.")
public final class CompareCommand extends Subcommand {
    @Option(names = "--peer", paramLabel = "COMMAND", description = "A shell command that runs IMB-MPI1.")
    private @Nullable String peerCommand;

    @Option(names = "--peer-output", paramLabel = "FILE", description = "Saved output to read instead.")
    private @Nullable Path peerOutput;

    @Option(names = "--jmpi", paramLabel = "COMMAND", description = "Default: 'jmpirun -np N jmpi-imb'.")
    private @Nullable String jmpiCommand;

    @Option(names = "--jmpi-output", paramLabel = "FILE", description = "Saved output to read instead.")
    private @Nullable Path jmpiOutput;

    @Option(names = "-np", paramLabel = "N", description = "jmpi's ranks. Default: 2, or those of the saved output.")
    private @Nullable Integer ranks;

    @Option(names = "--both", paramLabel = "OPTIONS", description = "IMB's options for both, as in '-off_cache 32'.")
    private String common = "";

    @Option(names = "--peer-name", paramLabel = "TEXT", description = "The peer and its version, for the record.")
    private @Nullable String peerName;

    @Option(names = "--pairs", paramLabel = "N", description = "Runs of each benchmark on each side. Default: 7.")
    private int pairs = 7;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "Where to write. Default: comparison-DATE-TIME.")
    private Path folder = Path.of("comparison-"
            + LocalDateTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")));

    @Parameters(paramLabel = "BENCHMARK", split = ",", description = "Default: all 19, or those of the saved output.")
    private List<String> names = new ArrayList<>();

    @Override
    public int run() throws IOException, InterruptedException {
        checkOptions();
        Optional<ImbOutput> saved =
                Stream.of(peerOutput, jmpiOutput).filter(Objects::nonNull).map(ImbOutput::read).toList().stream()
                        .findFirst();
        List<String> benchmarks = benchmarks(saved);
        List<ComparedMpi> running = new ArrayList<>();
        if (jmpiOutput == null) {
            jmpiOutput = folder.resolve("jmpi.txt");
            running.add(new ComparedMpi(
                    Objects.requireNonNullElse(jmpiCommand, usualCommand(saved)),
                    "jmpi " + Installation.version(),
                    jmpiOutput));
        }
        if (peerOutput == null) {
            peerOutput = folder.resolve("peer.txt");
            running.add(new ComparedMpi(requireNonNull(peerCommand), peerName, peerOutput));
        }
        if (!running.isEmpty()) {
            race(running, benchmarks);
        }
        report(ImbOutput.read(jmpiOutput), ImbOutput.read(peerOutput));
        return 0;
    }

    private void checkOptions() {
        if ((peerCommand == null) == (peerOutput == null)) {
            throw new IllegalArgumentException("give either --peer COMMAND or --peer-output FILE; --help says more");
        }
        if (Stream.of(jmpiCommand, jmpiOutput, ranks).filter(Objects::nonNull).count() > 1) {
            throw new IllegalArgumentException("give only one of --jmpi, --jmpi-output and -np");
        }
        if (pairs < 1) {
            throw new IllegalArgumentException("--pairs " + pairs + ": must be at least 1");
        }
    }

    private String usualCommand(Optional<ImbOutput> saved) {
        int count = ranks != null
                ? ranks
                : cellsOf(saved)
                        .mapToInt(cell -> cell.groups() * cell.ranks())
                        .max()
                        .orElse(2);
        boolean needsGroups = cellsOf(saved).anyMatch(cell -> cell.groups() > 1) && !common.contains("-multi");
        return "jmpirun -np " + count + " jmpi-imb" + (needsGroups ? " -multi 0" : "");
    }

    private List<String> benchmarks(Optional<ImbOutput> saved) {
        List<String> all = Workload.names();
        List<String> spelled =
                all.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        if (!names.isEmpty()) {
            return names.stream()
                    .map(name -> all.get(
                            spelled.indexOf(Spelling.oneOf("benchmark", name.toLowerCase(Locale.ROOT), spelled))))
                    .distinct()
                    .toList();
        }
        return all.stream()
                .filter(name -> saved.isEmpty()
                        || cellsOf(saved).anyMatch(cell -> cell.benchmark().equals(name)))
                .toList();
    }

    private static Stream<ImbOutput.Cell> cellsOf(Optional<ImbOutput> saved) {
        return saved.stream().flatMap(output -> output.microseconds().keySet().stream());
    }

    private void race(List<ComparedMpi> contenders, List<String> benchmarks) throws IOException, InterruptedException {
        if (benchmarks.isEmpty()) {
            throw new IllegalArgumentException("the saved output has none of IMB-MPI1's 19 benchmarks");
        }
        List<String> options =
                common.isBlank() ? List.of() : List.of(common.strip().split("\\s+", 0));
        String method = pairs + " runs of each benchmark, "
                + (contenders.size() == 2
                        ? "each back to back with one of the other side"
                        : "apart from the other side");
        for (ComparedMpi contender : contenders) {
            if (Files.exists(contender.file())) {
                throw new IllegalArgumentException(contender.file() + " holds earlier results; choose another -o");
            }
        }
        Files.createDirectories(folder);
        for (ComparedMpi contender : contenders) {
            contender.begin(options, method);
        }
        for (String benchmark : benchmarks) {
            System.err.printf("[%d/%d] %s%n", benchmarks.indexOf(benchmark) + 1, benchmarks.size(), benchmark);
            for (int pair = 0; pair < pairs; pair++) {
                for (ComparedMpi contender : contenders) {
                    runOnce(contender, options, benchmark);
                }
            }
        }
    }

    private void runOnce(ComparedMpi contender, List<String> options, String benchmark)
            throws IOException, InterruptedException {
        List<String> arguments =
                Stream.concat(options.stream(), Stream.of(benchmark)).toList();
        long earlierBytes = Files.size(contender.file());
        int status = start(contender.with(arguments)).waitFor();
        Set<String> printed = ImbOutput.benchmarksIn(contender.outputAfter(earlierBytes));
        if (status != 0 || !printed.equals(Set.of(benchmark))) {
            String fault = status != 0
                    ? "ended with status " + status
                    : printed.isEmpty() ? "printed no table" : "printed other tables than " + benchmark + "'s";
            throw new IOException("'%s %s' %s. For a report on the runs so far, give --jmpi-output %s --peer-output %s"
                    .formatted(contender.command(), String.join(" ", arguments), fault, jmpiOutput, peerOutput));
        }
    }

    private void report(ImbOutput jmpi, ImbOutput peer) throws IOException {
        if (!names.isEmpty()) {
            List<String> wanted = benchmarks(Optional.empty());
            List.of(jmpi, peer)
                    .forEach(side -> side.microseconds().keySet().removeIf(cell -> !wanted.contains(cell.benchmark())));
        }
        if (peerName != null) {
            peer.facts().put(ComparedMpi.LIBRARY, peerName);
        }
        Comparison comparison = Comparison.of(jmpi, peer);
        Files.createDirectories(folder);
        Path csv = Files.writeString(folder.resolve("ratios.csv"), TextReports.csv(comparison));
        Path page = Files.writeString(folder.resolve("report.html"), Page.of(comparison, jmpi, peer));
        System.out.println(TextReports.summary(comparison));
        System.out.println("Wrote " + csv + " and " + page);
    }
}
