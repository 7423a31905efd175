package jmpi.launcher.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jmpi.internal.startup.settings.Setting;
import jmpi.launcher.job.RemoteShell;
import jmpi.launcher.placement.BindingPolicy;
import jmpi.launcher.placement.RankMap;
import jmpi.launcher.placement.Slurm;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.util.Durations;
import jmpi.launcher.util.Installation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options before {@code jmpirun}'s first program: that application context's own, and those of the whole job. */
@Command(
        name = "jmpirun",
        sortOptions = false,
        separator = "=",
        customSynopsis = {
            "jmpirun -np N [OPTION...] Program.java [ARG...]",
            "       jmpirun -np N [OPTION...] [java] -cp PATH MainClass [ARG...]",
            "       jmpirun -np N [OPTION...] [java] -jar app.jar [ARG...]",
            "       jmpirun -np N [OPTION...] jmpi-imb [ARG...]",
            "       jmpirun -np N [OPTION...] EXECUTABLE [ARG...]",
            "       jmpirun -np N PROGRAM : -np M PROGRAM ..."
        },
        description = "Runs N ranks of a program, on this host or on several.",
        footer = {
            "JVM options (-Xmx8g, -Dk=v, -ea, --add-opens ...) may stand among these and go",
            "to every rank. Everything after the program is passed to it unchanged, up to a",
            "lone ':'; with '--' before the program, that is passed too.",
            "The exit status is that of the first rank to fail.",
            "SIGUSR1 makes jmpirun print what every rank is waiting for.",
            "SIGUSR2 is passed to the ranks that handle it."
        })
final class JobOptions extends AppOptions {
    private static final Duration DEFAULT_STALL_TIMEOUT = Duration.ofSeconds(60);
    private static final Pattern RANKS_PER_NODE = Pattern.compile("(?i)ppr:(\\d+):node");
    private static final Duration MIN_LINK_TIMEOUT = Duration.ofSeconds(2);

    @Option(
            names = {"--map-by", "-map-by"},
            paramLabel = "slot|node|ppr:N:node",
            order = 10,
            description =
                    "Fill each host's slots before the next host's (the default), deal ranks out in turn, or give each host N.")
    private String mapBy = "slot";

    @Option(
            names = {"-bynode", "--bynode"},
            order = 10,
            description = "The same as --map-by node.")
    private boolean isByNode;

    @Option(
            names = {"--rank-by", "-rank-by"},
            paramLabel = "slot|node",
            order = 10,
            description = "Number the ranks host by host, or across the hosts in turn, wherever they were mapped.")
    private @Nullable String rankBy;

    @Option(
            names = {"--display-map", "-display-map"},
            order = 12,
            description = "Print each host's ranks.")
    private boolean displaysMap;

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "auto|core|numa|socket|none",
            order = 11,
            description = "What each rank is confined to. By default a host's ranks share its cores out evenly.")
    private String bindTo = "auto";

    @Option(
            names = {"--report-bindings", "-report-bindings"},
            order = 12,
            description = "Print each rank's CPUs.")
    private boolean reportsBindings;

    @Option(names = "--tag-output", order = 20, description = "Start each line of output with its rank.")
    private boolean tagsOutput;

    @Option(
            names = "--keep-going",
            order = 21,
            description = "Go on when a rank dies or a host is lost. The survivors' calls throw PROCESS_FAILED.")
    private boolean keepsGoing;

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            order = 22,
            description = "Show where the job's time goes, and write a page, a timeline and JSON to this folder.")
    private @Nullable String profile;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 21,
            description = "End the job after this long: seconds, or a number with s, m or h.")
    private @Nullable String timeout;

    @Option(
            names = "--stall-timeout",
            paramLabel = "TIME|off",
            order = 22,
            description = "Report, once, when any rank has been blocked this long. The default is 60 s, for all ranks.")
    private @Nullable String stallTimeout;

    @Option(
            names = "--grace",
            paramLabel = "TIME",
            order = 22,
            description = "When the job is ended, how long ranks have between SIGTERM and SIGKILL (default 1 s).")
    private String grace = "1";

    @Option(names = "--check", order = 23, description = "Make collectives verify that all ranks' arguments match.")
    private boolean checks;

    @Option(
            names = "--ssh",
            paramLabel = "COMMAND",
            order = 30,
            description = "The command that reaches another host, instead of ssh or srun. It is split at blanks.")
    private @Nullable String ssh;

    @Option(
            names = "--prefix",
            paramLabel = "DIR",
            order = 31,
            description = "Where jmpi is on the other hosts. The default is where it is here.")
    private @Nullable String prefix;

    @Option(
            names = "--fan-out",
            paramLabel = "N",
            order = 32,
            description = "The most hosts that one host starts by ssh (default 32). They start the rest.")
    private @Nullable String fanOut;

    @Option(
            names = "--link-timeout",
            paramLabel = "TIME",
            order = 33,
            description = "End the job when a host has not been heard for this long (default 30 s).")
    private @Nullable String linkTimeout;

    @Option(
            names = {"--oversubscribe", "-oversubscribe"},
            order = 40,
            description = "Accepted for Open MPI's scripts: more ranks than slots is always allowed.")
    private boolean oversubscribes;

    @Option(
            names = {"--allow-run-as-root", "-allow-run-as-root"},
            order = 41,
            description = "Accepted for Open MPI's scripts: root may always run jobs.")
    private boolean allowsRoot;

    @Option(
            names = {"--mca", "-mca"},
            arity = "2",
            paramLabel = "KEY VALUE",
            hideParamSyntax = true,
            order = 42,
            description = "Accepted for Open MPI's scripts, and ignored.")
    private List<String> mcaWords = new ArrayList<>();

    @Option(
            names = "-dev",
            paramLabel = "DEVICE",
            order = 43,
            description = "Accepted for MPJ Express's scripts, and ignored.")
    private @Nullable String device;

    @Option(
            names = "-psl",
            paramLabel = "BYTES",
            order = 44,
            description = "With --mpj, the length up to which Send does not wait for its receive (default 131072).")
    private String mpjEagerLimit = "131072";

    /** Says which of the flags that were given are for other MPIs, and have no effect. */
    Optional<String> ignoredFlagsNote() {
        List<String> flags = new ArrayList<>();
        if (oversubscribes) {
            flags.add("--oversubscribe (always allowed)");
        }
        if (allowsRoot) {
            flags.add("--allow-run-as-root (always allowed)");
        }
        for (int i = 0; i < mcaWords.size(); i += 2) {
            flags.add("--mca " + mcaWords.get(i));
        }
        if (device != null) {
            flags.add("-dev " + device);
        }
        return flags.isEmpty() ? Optional.empty() : Optional.of("no effect in jmpi: " + String.join(", ", flags));
    }

    boolean mapsByNode() {
        return isByNode
                || (!RANKS_PER_NODE.matcher(mapBy).matches()
                        && choice("--map-by", mapBy, List.of("slot", "node", "ppr:N:node")) == 1);
    }

    /** Returns {@code -ppn}, or what {@code --map-by} says instead. */
    OptionalInt defaultRanksPerHost() {
        Matcher pattern = RANKS_PER_NODE.matcher(mapBy);
        return ranksPerHost().isEmpty() && pattern.matches()
                ? OptionalInt.of(count("--map-by ppr:", pattern.group(1), "ranks on a host", RankMap.MAX_RANKS_ON_HOST))
                : ranksPerHost();
    }

    /** Empty if ranks keep the order in which they were mapped. */
    Optional<Boolean> ranksByNode() {
        return Optional.ofNullable(rankBy).map(text -> choice("--rank-by", text, List.of("slot", "node")) == 1);
    }

    boolean displaysMap() {
        return displaysMap;
    }

    Duration grace() {
        return Durations.parse("--grace", grace);
    }

    String mpjEagerLimit() {
        if (!mpjEagerLimit.matches("\\d{1,9}")) {
            throw new BadInputException("-psl " + mpjEagerLimit + ": write a number of bytes");
        }
        return mpjEagerLimit;
    }

    BindingPolicy binding() {
        return BindingPolicy.values()[choice("--bind-to", bindTo, List.of("auto", "core", "numa", "socket", "none"))];
    }

    boolean reportsBindings() {
        return reportsBindings;
    }

    boolean keepsGoing() {
        return keepsGoing;
    }

    boolean tagsOutput() {
        return tagsOutput;
    }

    Optional<Duration> timeLimit() {
        return timeout == null ? Optional.empty() : Optional.of(Durations.parse("--timeout", timeout));
    }

    @Nullable
    Duration stallTimeout() {
        if (stallTimeout == null) {
            return DEFAULT_STALL_TIMEOUT;
        }
        return stallTimeout.equalsIgnoreCase("off") ? null : Durations.parse("--stall-timeout", stallTimeout);
    }

    /** True only with {@code --stall-timeout}, since it is common for a rank to wait a minute for a busy peer. */
    boolean reportsAnyStalledRank() {
        return stallTimeout != null;
    }

    /** Returns the variables that every program gets. */
    Map<String, String> variables() {
        Map<String, String> variables = forwardedVariables();
        if (Slurm.hasAllocation(System.getenv())) {
            variables.putAll(Slurm.stepOptionsIn(System.getenv()));
        }
        if (profile != null) {
            variables.put(Setting.PROFILE.variable(), profile);
        }
        if (checks) {
            variables.put(Setting.CHECK.variable(), "1");
        }
        return variables;
    }

    RemoteShell remoteShell() throws IOException {
        Duration limit =
                linkTimeout == null ? RemoteShell.DEFAULT_LINK_TIMEOUT : Durations.parse("--link-timeout", linkTimeout);
        if (limit.compareTo(MIN_LINK_TIMEOUT) < 0) {
            throw new BadInputException(
                    "--link-timeout " + linkTimeout + ": the least is " + Durations.format(MIN_LINK_TIMEOUT));
        }
        if (ssh != null && ssh.isBlank()) {
            throw new BadInputException("--ssh needs a command");
        }
        boolean usesSrun = ssh == null && Slurm.hasAllocation(System.getenv());
        return new RemoteShell(
                ssh != null ? List.of(ssh.strip().split("\\s+", 0)) : usesSrun ? Slurm.SRUN : RemoteShell.SSH,
                usesSrun ? Slurm.hetGroupsOfHosts(System.getenv()) : Map.of(),
                Objects.requireNonNullElse(prefix, Installation.home().toString()),
                Installation.jdk().toString(),
                // --keep-going defaults to a flat launch tree, since losing a host also loses the hosts below it.
                usesSrun || (keepsGoing && fanOut == null)
                        ? Integer.MAX_VALUE
                        : count("--fan-out", Objects.requireNonNullElse(fanOut, "32"), "hosts", RankMap.MAX_RANKS),
                limit);
    }

    private static int choice(String option, String text, List<String> known) {
        int index = known.indexOf(text.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new BadInputException(option + " " + text + ": write one of " + String.join(", ", known));
        }
        return index;
    }
}
