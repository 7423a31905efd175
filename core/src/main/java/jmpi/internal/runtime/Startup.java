package jmpi.internal.runtime;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import jmpi.MpiException;
import jmpi.ffi.ThisProcess;
import jmpi.internal.diagnosis.StallReporter;
import jmpi.internal.join.AllGatherLauncher;
import jmpi.internal.join.Exchange;
import jmpi.internal.join.RendezvousAddress;
import jmpi.internal.pmi.JobAbort;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.pmi.PmiLine;
import jmpi.internal.progress.ThreadMode;
import jmpi.internal.settings.Setting;
import jmpi.internal.settings.Settings;
import jmpi.internal.spi.RankResources;
import jmpi.internal.startup.StartupFailure;
import jmpi.internal.startup.TransportSetup;
import jmpi.internal.transport.Transports;
import org.jspecify.annotations.Nullable;

/** Connects a process to its launcher, or to what stands in for one, and to its peers. */
public final class Startup {
    private Startup() {}

    /** Joins the job that the environment names. The two arguments are those of {@link ThreadMode}. */
    public static RankRuntime joinJob(boolean anyCaller, boolean concurrentCallers) {
        Map<String, String> environment = System.getenv();
        try {
            if (!environment.containsKey(PmiLine.SOCKET_VARIABLE) && RendezvousAddress.isNamedIn(environment)) {
                requireLinux();
                Settings settings = readSettings();
                RendezvousAddress place = RendezvousAddress.read(environment);
                Exchange exchange = place.meet(settings.joinTimeout());
                return start(new AllGatherLauncher(place.rank(), place.size(), exchange), anyCaller, concurrentCallers);
            }
            if (Launcher.isNamedIn(environment)) {
                requireLinux();
            }
            Launcher launcher = Launcher.connect(environment);
            if (!launcher.isLaunched() && readSettings().requiresLauncher()) {
                throw new IOException(
                        Setting.REQUIRE_LAUNCHER.variable() + " is set, and no launcher started this process");
            }
            return start(launcher, anyCaller, concurrentCallers);
        } catch (IOException e) {
            throw cannotJoin(e);
        }
    }

    /** As the other, for a job whose ranks the program connects. */
    public static RankRuntime joinJob(
            int rank, int size, Exchange exchange, boolean anyCaller, boolean concurrentCallers) {
        requireLinux();
        try {
            return start(new AllGatherLauncher(rank, size, exchange), anyCaller, concurrentCallers);
        } catch (IOException e) {
            throw cannotJoin(e);
        }
    }

    public static Settings readSettings() {
        return new Settings(System.getenv(), System.getProperties());
    }

    private static RankRuntime start(Launcher launcher, boolean anyCaller, boolean concurrentCallers)
            throws IOException {
        StallReporter stallReporter = new StallReporter(launcher);
        launcher.onQuery(stallReporter);
        RankResources resources = new RankResources();
        Transports transports = null;
        try {
            Settings settings = readSettings();
            // It outlasts the runtime: an exception closes that on its way to the handler.
            if (launcher.isLaunched() && Thread.getDefaultUncaughtExceptionHandler() == null) {
                Thread.setDefaultUncaughtExceptionHandler(new JobAbort(launcher));
            }
            transports = connect(launcher, settings, resources);
            launcher.onStarted();
            return new RankRuntime(
                    launcher,
                    transports,
                    stallReporter,
                    settings,
                    new ThreadMode(anyCaller, concurrentCallers, settings.hasProgressThread()));
        } catch (Throwable e) {
            try {
                if (!launcher.isLaunched()) {
                    leaveUnjoined(launcher, transports, e);
                }
            } finally {
                resources.close();
            }
            throw e;
        }
    }

    private static void leaveUnjoined(Launcher launcher, @Nullable Transports transports, Throwable failure)
            throws IOException {
        if (transports != null) {
            transports.close();
        } else if (!(failure instanceof StartupFailure)) {
            launcher.onJoinFailure(
                    failure instanceof MpiException ? String.valueOf(failure.getMessage()) : explain(failure));
        }
        launcher.finish();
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
                // The reporting rank never comes, so the others wait here in silence until the launcher ends them.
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
