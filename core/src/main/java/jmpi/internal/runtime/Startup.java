package jmpi.internal.runtime;

import java.io.IOException;
import jmpi.MpiException;
import jmpi.ffi.ThisProcess;
import jmpi.internal.diagnosis.StallReporter;
import jmpi.internal.pmi.JobAbort;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.progress.ThreadMode;
import jmpi.internal.settings.Setting;
import jmpi.internal.settings.Settings;
import jmpi.internal.spi.RankResources;
import jmpi.internal.startup.StartupFailure;
import jmpi.internal.startup.TransportSetup;
import jmpi.internal.transport.Transports;

/** Connects a process to its launcher and its peers. */
public final class Startup {
    private Startup() {}

    /** The two arguments are those of {@link ThreadMode}. */
    public static RankRuntime joinJob(boolean anyCaller, boolean concurrentCallers) {
        try {
            Launcher launcher = Launcher.connect(System.getenv());
            StallReporter stallReporter = new StallReporter(launcher);
            launcher.onQuery(stallReporter);
            Settings settings = new Settings(System.getenv(), System.getProperties());
            if (settings.requiresLauncher() && !launcher.isReal()) {
                throw new IOException(
                        Setting.REQUIRE_LAUNCHER.variable() + " is set, and no launcher started this process");
            }
            RankResources resources = new RankResources();
            if (Thread.getDefaultUncaughtExceptionHandler() == null) {
                JobAbort handler = new JobAbort(launcher);
                Thread.setDefaultUncaughtExceptionHandler(handler);
                // Under a launcher it outlasts the runtime: an exception closes that on its way to the handler.
                if (!launcher.isReal()) {
                    resources.closeWithRank(handler);
                }
            }
            try {
                return new RankRuntime(
                        launcher,
                        connect(launcher, settings, resources),
                        stallReporter,
                        settings,
                        new ThreadMode(anyCaller, concurrentCallers, settings.hasProgressThread()));
            } catch (Throwable e) {
                resources.close();
                throw e;
            }
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot join the job: " + ThisProcess.explain(e), e);
        }
    }

    private static Transports connect(Launcher launcher, Settings settings, RankResources resources)
            throws IOException {
        try {
            return TransportSetup.connect(launcher, settings, resources);
        } catch (StartupFailure failure) {
            if (failure.reportingRank == launcher.rank()) {
                launcher.abort(1, "cannot join the job: " + failure.getMessage());
            }
            // The speaker never comes, so the others wait here in silence until the launcher ends them.
            launcher.barrier();
            throw failure;
        }
    }
}
