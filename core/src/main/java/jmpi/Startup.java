package jmpi;

import java.io.IOException;
import jmpi.ffi.ThisProcess;
import jmpi.internal.diagnosis.Witness;
import jmpi.internal.links.Links;
import jmpi.internal.pmi.JobAbort;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.settings.Setting;
import jmpi.internal.settings.Settings;
import jmpi.internal.startup.Connector;
import jmpi.internal.startup.StartupFailure;

/** Connects a process to its launcher and its peers. */
final class Startup {
    private Startup() {}

    static Session joinJob(ThreadLevel level) {
        try {
            Launcher launcher = Launcher.connect(System.getenv());
            Witness witness = new Witness(launcher);
            launcher.onQuery(witness);
            Settings settings = new Settings(System.getenv(), System.getProperties());
            if (settings.requiresLauncher() && !launcher.isReal()) {
                throw new IOException(
                        Setting.REQUIRE_LAUNCHER.variable() + " is set, and no launcher started this process");
            }
            if (Thread.getDefaultUncaughtExceptionHandler() == null) {
                Thread.setDefaultUncaughtExceptionHandler(new JobAbort(launcher));
            }
            return new Session(launcher, connect(launcher, settings), witness, settings, level);
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot join the job: " + ThisProcess.explain(e), e);
        }
    }

    private static Links connect(Launcher launcher, Settings settings) throws IOException {
        try {
            return Connector.connect(launcher, settings);
        } catch (StartupFailure failure) {
            if (failure.speaker == launcher.rank()) {
                launcher.abort(1, "cannot join the job: " + failure.getMessage());
            }
            // The speaker never comes, so the others wait here in silence until the launcher ends them.
            launcher.barrier();
            throw failure;
        }
    }
}
