package jmpi.internal.startup.runtime;

import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.errors.FatalErrorHandler;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.startup.pmi.Supervisor;
import org.jspecify.annotations.Nullable;

/** Ends a job that no launcher started. The JVM goes on, and the calls of every rank throw from then on. */
final class GuestAbort implements FatalErrorHandler {
    private final Supervisor launcher;
    private final ProcessTable processes;
    private volatile @Nullable String unannounced;

    GuestAbort(Supervisor launcher, ProcessTable processes) {
        this.launcher = launcher;
        this.processes = processes;
    }

    /** Any thread may call it. It returns the exception to throw. */
    MpiException abort(String what, @Nullable Throwable cause) {
        String message = "rank " + launcher.rank() + " " + what;
        MpiException aborted = new MpiException(MpiException.Reason.ABORTED, List.of(launcher.rank()), message);
        aborted.initCause(cause);
        launcher.onAbort(aborted);
        if (processes.markAborted(aborted)) {
            unannounced = message;
        }
        return aborted;
    }

    @Override
    public void onFatal(Throwable cause) {
        var _ = abort("cannot go on, because a jmpi call was cut short by " + cause, cause);
    }

    /** Returns the abort message once, and otherwise null. The caller must send it to the peers. */
    @Nullable
    String takeAnnouncement() {
        String message = unannounced;
        if (message != null) {
            unannounced = null;
        }
        return message;
    }
}
