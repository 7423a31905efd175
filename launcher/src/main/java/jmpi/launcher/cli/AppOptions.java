package jmpi.launcher.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import jmpi.launcher.job.AppCommand;
import jmpi.launcher.job.AppContext;
import jmpi.launcher.placement.HostList;
import jmpi.launcher.placement.HostParser;
import jmpi.launcher.placement.RankMap;
import jmpi.launcher.util.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code jmpirun} that each application context may have for itself. */
class AppOptions extends ToolOptions {
    /** The launcher's variables that reach other hosts without {@code -x}. */
    private static final Pattern FORWARDED = Pattern.compile("(JMPI|UCX|LC)_.*|LANG|CLASSPATH");

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            order = 1,
            description = "The number of ranks. With hosts, the default is one for each slot.")
    private @Nullable String ranks;

    @Option(
            names = {"-H", "--host", "-host", "-hosts"},
            paramLabel = "HOST[:SLOTS],...",
            order = 2,
            description = "The hosts to run on. The default is the scheduler's allocation, or else this host.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = {"-f", "--hostfile", "-hostfile", "-machinefile", "--machinefile", "-machinesfile"},
            paramLabel = "FILE",
            order = 3,
            description = "A file of hosts, with lines like 'a slots=4' or 'a:4'.")
    private @Nullable String hostfile;

    @Option(
            names = {"-ppn", "--ppn"},
            paramLabel = "N",
            order = 4,
            description = "Give every host N slots.")
    private @Nullable String ranksPerHost;

    @Option(
            names = {"-wdir", "--wdir"},
            paramLabel = "DIR",
            order = 5,
            description = "The ranks' working directory, on every host.")
    private String directory = "";

    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            order = 6,
            description = "Set an environment variable for the ranks, or pass on this shell's. May be repeated.")
    private List<String> exports = new ArrayList<>();

    @Option(
            names = "--mpj",
            order = 7,
            description = "Pass the rank, the size and a device name before the arguments, as MPJ Express does.")
    private boolean isMpj;

    final OptionalInt ranks() {
        return ranks == null ? OptionalInt.empty() : OptionalInt.of(count("-np", ranks, "ranks", RankMap.MAX_RANKS));
    }

    final boolean isMpj() {
        return isMpj;
    }

    final OptionalInt ranksPerHost() {
        return ranksPerHost == null
                ? OptionalInt.empty()
                : OptionalInt.of(count("-ppn", ranksPerHost, "ranks on a host", RankMap.MAX_RANKS_ON_HOST));
    }

    /** Returns the hosts that the options name, if they name any. */
    final Optional<HostList> hosts() {
        if (hostfile != null && !hosts.isEmpty()) {
            throw new BadInputException("give the hosts by -H or by --hostfile, not both");
        }
        if (hostfile != null) {
            return Optional.of(HostParser.readFile(hostfile));
        }
        return hosts.isEmpty() ? Optional.empty() : Optional.of(HostParser.parseList(String.join(",", hosts)));
    }

    /** @param inherited the first context's variables and directory, which hold unless this one has its own */
    final AppContext toAppContext(AppCommand command, AppContext inherited) {
        if (command.program().isEmpty()) {
            throw new BadInputException("no program to run; try jmpirun -np 4 Program.java, or --help");
        }
        Map<String, String> variables = new HashMap<>(inherited.variables());
        for (String export : exports) {
            String[] nameAndValue = export.split("=", 2);
            String name = nameAndValue[0];
            if (!name.matches("[A-Za-z_]\\w*")) {
                throw new BadInputException("-x " + export + ": write -x NAME or -x NAME=VALUE");
            }
            String value = nameAndValue.length == 2 ? nameAndValue[1] : System.getenv(name);
            if (value == null) {
                System.err.println("jmpirun: warning: -x " + name + " does nothing, since " + name + " is not set");
            } else {
                variables.put(name, value);
            }
        }
        return new AppContext(
                command,
                variables,
                directory.isEmpty()
                        ? inherited.directory()
                        : Path.of(inherited.parent() == null ? "" : inherited.directory())
                                .resolve(directory)
                                .toAbsolutePath()
                                .toString(),
                isMpj || inherited.isMpj(),
                inherited.parent());
    }

    static Map<String, String> forwardedVariables() {
        Map<String, String> variables = new HashMap<>();
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            if (FORWARDED.matcher(variable.getKey()).matches()) {
                variables.put(variable.getKey(), variable.getValue());
            }
        }
        return variables;
    }

    static int count(String option, String text, String ofWhat, int max) {
        int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (count < 1 || count > max) {
            throw new BadInputException(
                    option + " " + text + ": the number of " + ofWhat + " must be from 1 to " + max);
        }
        return count;
    }
}
