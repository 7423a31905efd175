package jmpi.launcher;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of {@code jmpirun} itself. */
@Command(
        name = "jmpirun",
        sortOptions = false,
        separator = "=",
        customSynopsis = {
            "jmpirun -np N [OPTION...] Program.java [ARG...]",
            "       jmpirun -np N [OPTION...] [java] -cp PATH MainClass [ARG...]",
            "       jmpirun -np N [OPTION...] [java] -jar app.jar [ARG...]",
            "       jmpirun -np N [OPTION...] jmpi-imb [ARG...]",
            "       jmpirun -np N [OPTION...] EXECUTABLE [ARG...]"
        },
        description = "Runs N ranks of a program on this host.",
        footer = {
            "JVM options (-Xmx8g, -Dk=v, -ea, --add-opens ...) may stand among these and go",
            "to every rank. Everything after the program is passed to it unchanged.",
            "The exit status is that of the first rank to fail."
        })
final class RunOptions extends ToolOptions {
    static final int MAX_RANKS = 1024;

    /** The options below whose value is the next word. */
    static final Set<String> WITH_VALUE = Set.of("-np", "-n", "-x", "--timeout");

    @Option(
            names = {"-n", "-np"},
            paramLabel = "N",
            order = 1,
            description = "The number of ranks, from 1 to " + MAX_RANKS + ".")
    private @Nullable String ranks;

    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            order = 2,
            description = "Set an environment variable for the ranks, or pass on this shell's. May be repeated.")
    private List<String> exports = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 3,
            description = "End the job after this long: seconds, or a number with s, m or h.")
    private @Nullable String timeout;

    @Option(names = "--tag-output", order = 4, description = "Start each line of output with its rank.")
    private boolean tagsOutput;

    /** Checks the options and returns the job that they describe. */
    JobSpec toJob() {
        return new JobSpec(size(), exported(), timeLimit(), tagsOutput);
    }

    private int size() {
        if (ranks == null) {
            throw new BadInputException("say how many ranks to start, as in -np 4, before the program");
        }
        int size = ranks.matches("\\d{1,9}") ? Integer.parseInt(ranks) : 0;
        if (size < 1 || size > MAX_RANKS) {
            throw new BadInputException("-np " + ranks + ": the number of ranks must be from 1 to " + MAX_RANKS);
        }
        return size;
    }

    private Map<String, String> exported() {
        Map<String, String> variables = new HashMap<>();
        for (String export : exports) {
            String[] nameAndValue = export.split("=", 2);
            String name = nameAndValue[0];
            if (!name.matches("[A-Za-z_]\\w*")) {
                throw new BadInputException("-x " + export + ": write -x NAME or -x NAME=VALUE");
            }
            if (nameAndValue.length == 2) {
                variables.put(name, nameAndValue[1]);
            } else if (System.getenv(name) == null) {
                System.err.println("jmpirun: warning: -x " + name + " does nothing, since " + name + " is not set");
            }
        }
        return variables;
    }

    private Optional<Duration> timeLimit() {
        if (timeout == null) {
            return Optional.empty();
        }
        Matcher time = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?)([smh]?)").matcher(timeout);
        if (!time.matches() || Double.parseDouble(time.group(1)) == 0) {
            throw new BadInputException("--timeout " + timeout + ": write a time above zero, like 90, 1.5s, 10m or 2h");
        }
        int unitSeconds = switch (time.group(2)) {
            case "h" -> 3600;
            case "m" -> 60;
            default -> 1;
        };
        return Optional.of(Duration.ofMillis(Math.round(Double.parseDouble(time.group(1)) * unitSeconds * 1000)));
    }
}
