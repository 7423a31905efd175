package jmpi.perf.jmh;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jmpi.perf.micro.UcxBinding;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.WarmupMode;

/** Runs JMH on its own command line, with defaults for what that leaves open. */
public final class Suite {
    private static final String HELP = """
            Usage: jmpi-bench [--quick] [--hosts LIST] [JMH OPTION...] [REGEXP...]
                   jmpi-bench app ...        patterns of applications, cold and steady; see its --help
                   jmpi-bench compare ...    jmpi beside another MPI; see its --help
                   jmpi-bench tune ...       chooses collective algorithms; see its --help

              --quick        Two lengths and short iterations, in under five minutes.
              --hosts LIST   As jmpirun -H. The first must be this host.

            The benchmarks in Imb take -p ranks=N, bytes=N, transport=auto|shm|tcp|ucx,
            buffer=shared|direct|array and rewrite=true|false. -lp lists all. JMH's options:
            """;

    private static final Map<String, String> QUICK_PARAMETERS = Map.of(
            "bytes", "8,1048576",
            "depth", "10,100000",
            "type", "int,double");

    /** The values that each parameter takes. A fork would fail on another, with a stack trace from every rank. */
    private static final Map<String, String> FORMS = Map.of(
            "ranks", "[1-9][0-9]{0,6}",
            "bytes", "[0-9]{1,10}",
            "transport", "auto|shm|tcp|ucx",
            "buffer", "shared|direct|array",
            "rewrite", "true|false");

    private Suite() {}

    /** Returns the exit status. */
    public static int run(List<String> arguments) throws IOException {
        List<String> words = new ArrayList<>(arguments);
        boolean isQuick = words.remove("--quick");
        String hosts = takeValue(words, "--hosts");
        words.replaceAll(word -> word.equals("--help") ? "-h" : word);
        try {
            CommandLineOptions given = new CommandLineOptions(words.toArray(new String[0]));
            if (!printsInformation(given)) {
                check(given);
                var _ = new Runner(withDefaults(given, isQuick, hosts)).run();
            }
            return 0;
        } catch (CommandLineOptionException e) {
            throw new IllegalArgumentException(e.getMessage() + "; --help lists the options", e);
        } catch (NoBenchmarksException e) {
            throw new IllegalArgumentException("no benchmark matches; -l lists them, and letter case counts", e);
        } catch (RunnerException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static String takeValue(List<String> words, String option) {
        int index = words.indexOf(option);
        if (index < 0) {
            return "";
        }
        if (index + 1 == words.size()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        words.remove(index);
        return words.remove(index);
    }

    private static boolean printsInformation(CommandLineOptions given) throws IOException {
        if (given.shouldHelp()) {
            System.out.println(HELP);
            given.showHelp();
        } else if (given.shouldList()) {
            new Runner(given).list();
        } else if (given.shouldListWithParams()) {
            new Runner(given).listWithParams(given);
        } else if (given.shouldListProfilers()) {
            given.listProfilers();
        } else if (given.shouldListResultFormats()) {
            given.listResultFormats();
        } else {
            return false;
        }
        return true;
    }

    private static void check(Options given) {
        if (given.getForkCount().orElse(1) == 0
                || given.getThreads().orElse(1) != 1
                || given.getWarmupMode().orElse(WarmupMode.INDI).isBulk()
                || !given.getWarmupIncludes().isEmpty()) {
            throw new IllegalArgumentException(
                    "-f 0, -t, -wm BULK and -wmb cannot work: a process joins one job, and one thread drives it");
        }
        FORMS.forEach((name, form) -> {
            for (String value : given.getParameter(name).orElse(List.of())) {
                if (!value.matches("(?i)" + form)) {
                    throw new IllegalArgumentException("-p " + name + "=" + value + ": write "
                            + (form.startsWith("[") ? "a plain number" : "one of " + form.replace("|", ", ")));
                }
            }
        });
    }

    private static Options withDefaults(Options given, boolean isQuick, String hosts) {
        TimeValue time = TimeValue.milliseconds(isQuick ? 200 : 1000);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(given)
                .addProfiler(JobLauncher.class, hosts)
                .forks(given.getForkCount().orElse(1))
                .warmupIterations(given.getWarmupIterations().orElse(isQuick ? 2 : 3))
                .warmupTime(given.getWarmupTime().orElse(time))
                .measurementIterations(given.getMeasurementIterations().orElse(isQuick ? 3 : 5))
                .measurementTime(given.getMeasurementTime().orElse(time))
                .shouldFailOnError(given.shouldFailOnError().orElse(true));
        QUICK_PARAMETERS.forEach((name, values) -> {
            if (isQuick && !given.getParameter(name).hasValue()) {
                options.param(name, values.split(",", 0));
            }
        });
        if (wants(given, UcxBinding.class.getName() + ".jucx") || wants(given, UcxBinding.class.getName() + ".jmpi")) {
            UcxBinding.whyUnusable().ifPresent(reason -> {
                System.err.println("jmpi-bench: UcxBinding is left out, because " + reason);
                options.exclude(UcxBinding.class.getName());
            });
        }
        return options.build();
    }

    private static boolean wants(Options given, String benchmark) {
        return given.getIncludes().isEmpty()
                || given.getIncludes().stream()
                        .anyMatch(regex ->
                                Pattern.compile(regex).matcher(benchmark).find());
    }
}
