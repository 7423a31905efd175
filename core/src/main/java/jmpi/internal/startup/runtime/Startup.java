package jmpi.internal.startup.runtime;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import jmpi.MpiException;
import jmpi.ffi.ThisProcess;
import jmpi.internal.engine.progress.ThreadMode;
import jmpi.internal.startup.diagnosis.StallReporter;
import jmpi.internal.startup.join.AllGatherLauncher;
import jmpi.internal.startup.join.ProgramExchange;
import jmpi.internal.startup.join.RendezvousAddress;
import jmpi.internal.startup.pmi.JobAbort;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.pmi.NativeMpiStart;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.pmi.RankAncestry;
import jmpi.internal.startup.pmi.SparkTask;
import jmpi.internal.startup.settings.Setting;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.startup.setup.StartupFailure;
import jmpi.internal.startup.setup.TransportSetup;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.RankResources;
import org.jspecify.annotations.Nullable;

/** Connects a process to its launcher, or to what stands in for one, and to its peers. */
public final class Startup {
    private Startup() {}

    /** Joins the job that the environment names. The two arguments are those of {@link ThreadMode}. */
    public static RankRuntime joinJob(boolean anyCaller, boolean concurrentCallers) {
        Map<String, String> environment = System.getenv();
        try {
            Launcher launcher;
            if (RankAncestry.isStartedByRank(environment)) {
                launcher = Launcher.none();
            } else if (connectByNativeMpi(environment) instanceof Launcher byNativeMpi) {
                launcher = byNativeMpi;
            } else if (!namesJob(environment)) {
                launcher = Launcher.connect(environment);
            } else {
                requireLinux();
                RankAncestry.markAsRank();
                if (!environment.containsKey(PmiLine.SOCKET_VARIABLE) && RendezvousAddress.isNamedIn(environment)) {
                    return start(meet(environment), anyCaller, concurrentCallers);
                }
                launcher = Launcher.connect(environment);
            }
            if (!launcher.isLaunched() && readSettings().requiresLauncher()) {
                throw new IOException(
                        Setting.REQUIRE_LAUNCHER.variable() + " is set, and no launcher started this process");
            }
            return start(launcher, anyCaller, concurrentCallers);
        } catch (IOException e) {
            throw cannotJoin(e);
        }
    }

    /** Joins a job whose ranks find each other through the program's own {@code allGather} function. */
    public static RankRuntime joinJob(
            int rank, int size, ProgramExchange.AllGather allGather, boolean anyCaller, boolean concurrentCallers) {
        requireLinux();
        try {
            ProgramExchange exchange =
                    new ProgramExchange(allGather, settingsOrDefaults().joinTimeout());
            return start(new AllGatherLauncher(rank, size, exchange), anyCaller, concurrentCallers);
        } catch (IOException e) {
            throw cannotJoin(e);
        }
    }

    /** Joins a job that consists of some of the ranks of a C MPI. */
    public static RankRuntime joinJob(NativeMpiStart.Subset ranks, boolean anyCaller, boolean concurrentCallers) {
        try {
            return start(ranks.connect(), anyCaller, concurrentCallers);
        } catch (IOException e) {
            throw cannotJoin(e);
        }
    }

    public static Settings readSettings() {
        return new Settings(System.getenv(), System.getProperties());
    }

    /** Throws if the caller is one of several tasks of Spark's, and nothing else names its job. */
    public static void refuseSparkTask() {
        int tasks = namesJob(System.getenv()) ? 0 : SparkTask.tasksInStage();
        if (tasks > 1) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "Mpi.init cannot find the other ranks in one of " + tasks
                            + " Spark tasks. To join them, use a barrier stage, and with its BarrierTaskContext call"
                            + " Mpi.join(task.partitionId(), task.numPartitions(), task::allGather)."
                            + " To run alone, use Mpi.run");
        }
    }

    private static boolean namesJob(Map<String, String> environment) {
        return Launcher.isNamedIn(environment) || RendezvousAddress.isNamedIn(environment);
    }

    private static Launcher meet(Map<String, String> environment) throws IOException {
        Settings settings = readSettings();
        RendezvousAddress place = RendezvousAddress.read(environment);
        return new AllGatherLauncher(
                place.rank(), place.size(), place.meet(settings.joinTimeout(), settings.interfaces()));
    }

    private static @Nullable Launcher connectByNativeMpi(Map<String, String> environment) throws IOException {
        return isLinux() ? NativeMpiChoice.connect(environment, settingsOrDefaults()) : null;
    }

    private static Settings settingsOrDefaults() {
        try {
            return readSettings();
        } catch (MpiException badSetting) {
            // start() reads the settings again and throws there, where the other ranks can be told.
            return new Settings(Map.of(), new Properties());
        }
    }

    private static RankRuntime start(Launcher launcher, boolean anyCaller, boolean concurrentCallers)
            throws IOException {
        StallReporter stallReporter = new StallReporter(launcher);
        launcher.onQuery(stallReporter);
        RankResources resources = new RankResources();
        Transports transports = null;
        try {
            Settings settings = readSettings();
            // The handler is never removed: try-with-resources closes Mpi before an exception reaches the handler.
            if (launcher.isLaunched() && Thread.getDefaultUncaughtExceptionHandler() == null) {
                Thread.setDefaultUncaughtExceptionHandler(new JobAbort(launcher));
            }
            NativeMpiChoice.refuseSingleton(launcher);
            transports = connect(launcher, settings, resources);
            launcher.onStarted();
            RankRuntime runtime = new RankRuntime(
                    launcher,
                    transports,
                    stallReporter,
                    settings,
                    new ThreadMode(anyCaller, concurrentCallers, settings.hasProgressThread()));
            OpenRuntimes.add(runtime);
            return runtime;
        } catch (Throwable e) {
            if (launcher.isLaunched()) {
                resources.close();
            } else {
                leaveUnjoined(launcher, transports, resources, e);
            }
            throw e;
        }
    }

    /**
     * Cleans up after a failed join with no launcher, and tells the other ranks. They may be waiting in an exchange or,
     * if the transports are open, for a message.
     */
    private static void leaveUnjoined(
            Launcher launcher, @Nullable Transports transports, RankResources resources, Throwable failure)
            throws IOException {
        String cause = failure instanceof MpiException ? String.valueOf(failure.getMessage()) : explain(failure);
        if (transports != null) {
            abortAndClose(launcher, transports, cause);
            launcher.onJoinFailure(cause);
            return;
        }
        try (resources) {
            if (!(failure instanceof StartupFailure)) {
                launcher.onJoinFailure(cause);
            }
            launcher.finish();
        }
    }

    private static void abortAndClose(Launcher launcher, Transports transports, String cause) {
        RankRuntime runtime = new RankRuntime(
                launcher,
                transports,
                new StallReporter(launcher),
                new Settings(Map.of(), new Properties()),
                new ThreadMode(false, false, false));
        try {
            runtime.abort(1, "cannot join the job: " + cause);
        } catch (MpiException aborted) {
            runtime.gate.ifAborted(runtime::close);
        }
    }

    private static Transports connect(Launcher launcher, Settings settings, RankResources resources)
            throws IOException {
        if (!isLinux()) {
            return TransportSetup.connectThreads(List.of(resources), settings).getFirst();
        }
        try {
            return TransportSetup.connect(launcher, settings, resources);
        } catch (StartupFailure failure) {
            if (launcher.isLaunched()) {
                if (failure.reportingRank == launcher.rank()) {
                    launcher.abort(1, "cannot join the job: " + failure.getMessage());
                }
                // The reporting rank never enters this barrier, so the others wait until the launcher ends them.
                launcher.barrier();
            }
            throw failure;
        }
    }

    private static MpiException cannotJoin(IOException failure) {
        return new MpiException(
                MpiException.Reason.SYSTEM,
                "cannot join the job: " + explain(failure),
                failure.getCause() instanceof Throwable cause ? cause : failure);
    }

    private static String explain(Throwable failure) {
        return isLinux() ? ThisProcess.explain(failure) : String.valueOf(failure.getMessage());
    }

    private static boolean isLinux() {
        return "Linux".equals(System.getProperty("os.name"));
    }

    private static void requireLinux() {
        if (!isLinux()) {
            throw new MpiException(
                    MpiException.Reason.SYSTEM,
                    "a job of several processes needs Linux, so on " + System.getProperty("os.name")
                            + " use Mpi.run, whose ranks are threads");
        }
    }
}
