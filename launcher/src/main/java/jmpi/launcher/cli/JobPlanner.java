package jmpi.launcher.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.Predicate;
import jmpi.internal.services.report.ReportFiles;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.runtime.NativeMpiChoice;
import jmpi.internal.startup.settings.Settings;
import jmpi.launcher.job.AppContext;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.job.RemoteShell;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.placement.Host;
import jmpi.launcher.placement.HostList;
import jmpi.launcher.placement.RankMap;
import jmpi.launcher.placement.Scheduler;
import jmpi.launcher.util.BadInputException;

/** Turns the command line of {@code jmpirun} into a {@link JobPlan}, or rejects it before anything is started. */
public final class JobPlanner {
    private JobPlanner() {}

    /** Returns nothing if the line asked only for the help or the version. */
    public static Optional<JobPlan> plan(String[] args, StandardStreams streams) throws IOException {
        checkDecoded(args);
        JobOptions options = new JobOptions();
        List<AppArguments> line = AppArguments.split(args, options);
        AppArguments first = line.getFirst();
        if (!options.parse(first.options())) {
            return Optional.empty();
        }
        RemoteShell remoteShell = options.remoteShell();
        Optional<HostList> given = options.hosts();
        Optional<HostList> common = given.isPresent() ? given : Scheduler.allocation(System.getenv());
        RankMap rankMap = new RankMap(options.mapsByNode(), 0);
        List<AppContext> appContexts = new ArrayList<>();
        StringJoiner counts = new StringJoiner(",");
        AppContext inherited = new AppContext(
                first.command(),
                options.variables(),
                Path.of("").toAbsolutePath().toString(),
                false,
                null);
        for (AppArguments arguments : line) {
            AppOptions own = appContexts.isEmpty() ? options : parseAppOptions(arguments, options);
            Optional<HostList> hosts =
                    appContexts.isEmpty() ? common : own.hosts().or(() -> common);
            OptionalInt perHost = own.ranksPerHost().isPresent() ? own.ranksPerHost() : options.defaultRanksPerHost();
            if (own.ranks().isEmpty() && hosts.isEmpty() && perHost.isEmpty() && options.isMpj()) {
                perHost = OptionalInt.of(Runtime.getRuntime().availableProcessors());
            }
            if (own.ranks().isEmpty() && hosts.isEmpty() && perHost.isEmpty()) {
                throw new BadInputException("say how many ranks to start, as in -np 4, before the program");
            }
            int firstRank = rankMap.size();
            rankMap.add(appContexts.size(), slotsOf(hosts, perHost, remoteShell), own.ranks());
            options.ranksByNode().ifPresent(byNode -> rankMap.renumber(firstRank, byNode));
            counts.add(Integer.toString(rankMap.size() - firstRank));
            AppContext appContext =
                    own.toAppContext(arguments.command(), appContexts.isEmpty() ? inherited : appContexts.getFirst());
            check(new Settings(
                    appContext.environment(), arguments.command().jvm().systemProperties()));
            appContexts.add(appContext);
        }
        for (AppContext appContext : appContexts) {
            appContext.variables().put(Launcher.PROGRAMS_VARIABLE, counts.toString());
            if (appContext.isMpj()) {
                appContext.variables().put(Settings.MPJ_VARIABLE, options.mpjEagerLimit());
            }
        }
        if (options.displaysMap()) {
            rankMap.hosts().forEach(host -> streams.report(rankMap.describe(host)));
        }
        if (options.ignoredFlagsNote().orElse(null) instanceof String flags) {
            streams.report("note: " + flags);
        }
        JobSpec job = new JobSpec(
                JobSpec.newId(),
                0,
                options.keepsGoing(),
                rankMap.size(),
                appContexts,
                options.binding(),
                options.reportsBindings(),
                remoteShell,
                options.grace(),
                options.stallTimeout(),
                List.of(streams.out.isTty(), streams.err.isTty()));
        return Optional.of(
                new JobPlan(job, rankMap, options.tagsOutput(), options.timeLimit(), options.reportsAnyStalledRank()));
    }

    /** Plans a job that a rank spawns. A program inherits its parent's host, variables and directory. */
    public static JobPlan planSpawn(JobPlan parent, int rank, String classPath, List<List<String>> programs, int number)
            throws IOException {
        AppContext spawner = parent.job().appContexts().get(parent.rankMap().appNumOf(rank));
        Map<String, String> variables = new HashMap<>(spawner.variables());
        variables.remove(Settings.MPJ_VARIABLE);
        AppContext inherited = new AppContext(
                spawner.command(), variables, spawner.directory(), false, new AppContext.Parent(spawner, classPath));
        JobOptions known = new JobOptions();
        RankMap rankMap = new RankMap(false, number);
        List<AppContext> appContexts = new ArrayList<>();
        StringJoiner counts = new StringJoiner(",");
        for (List<String> words : programs) {
            AppArguments arguments = AppArguments.of(words, known);
            AppOptions own = parseAppOptions(arguments, known);
            List<HostList.Entry> slots = own.hosts().isPresent()
                    ? slotsOf(own.hosts(), own.ranksPerHost(), parent.job().remoteShell())
                    : List.of(new HostList.Entry(
                            parent.rankMap().hostName(rank), own.ranksPerHost().orElse(1), HostList.UNLIMITED));
            int firstRank = rankMap.size();
            rankMap.add(appContexts.size(), slots, own.ranks());
            counts.add(Integer.toString(rankMap.size() - firstRank));
            appContexts.add(own.toAppContext(arguments.command(), inherited));
        }
        appContexts.forEach(appContext -> appContext.variables().put(Launcher.PROGRAMS_VARIABLE, counts.toString()));
        return new JobPlan(
                parent.job().spawned(number, rankMap.size(), appContexts),
                rankMap,
                parent.tagsOutput(),
                parent.timeLimit(),
                parent.reportsAnyStalledRank());
    }

    /** The JVM turns bytes that its locale cannot decode into U+FFFD, which no rank should get in their place. */
    private static void checkDecoded(String[] args) throws IOException {
        for (int i = 0; i < args.length; i++) {
            if (args[i].indexOf('\uFFFD') >= 0
                    && !Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1)
                            .contains("\u00EF\u00BF\u00BD")) {
                throw new BadInputException("argument " + (i + 1) + " is not text in this locale's encoding, "
                        + System.getProperty("native.encoding")
                        + ", and so would reach the ranks changed; use a locale that fits it, such as LC_ALL=C.UTF-8");
            }
        }
    }

    private static AppOptions parseAppOptions(AppArguments arguments, JobOptions all) {
        AppOptions own = new AppOptions();
        for (String word : arguments.options()) {
            if (all.hasOption(word) && !own.hasSpecificOption(word)) {
                throw new BadInputException(word + " is for the whole job; write it before the first program");
            }
        }
        var _ = own.parse(arguments.options());
        return own;
    }

    private static List<HostList.Entry> slotsOf(Optional<HostList> hosts, OptionalInt perHost, RemoteShell remoteShell)
            throws IOException {
        if (hosts.isEmpty()) {
            return List.of(new HostList.Entry(Host.LOCAL, perHost.orElse(1), HostList.UNLIMITED));
        }
        Predicate<String> isThisMachine = Host.thisMachineMatcher();
        HostList merged = new HostList();
        for (HostList.Entry entry : hosts.get().entries()) {
            // Slurm starts this host's ranks too, so that it confines them and accounts for them.
            boolean isLocal = entry.name().equalsIgnoreCase(Host.LOCAL)
                    || (!remoteShell.isSrun() && isThisMachine.test(entry.name()));
            merged.add(isLocal ? Host.LOCAL : entry.name(), perHost.orElse(entry.slots()), entry.maxSlots());
        }
        return merged.entries();
    }

    /** Checks the settings before any rank starts, so that a bad one is reported once and not by every rank. */
    private static void check(Settings settings) {
        settings.profileFolder().ifPresent(JobPlanner::checkProfileFolder);
        if (settings.transport().equals("mpi")) {
            throw new BadInputException("JMPI_TRANSPORT=mpi: " + NativeMpiChoice.NOT_UNDER_JMPIRUN);
        }
    }

    /** Checks now that the folder is writable. Otherwise a mistake would show only when the job has ended. */
    private static void checkProfileFolder(Path folder) {
        try {
            if (!Files.isWritable(Files.createDirectories(folder))) {
                throw new AccessDeniedException(folder.toString());
            }
        } catch (IOException e) {
            throw new BadInputException(ReportFiles.describeFailure(folder, e));
        }
    }
}
