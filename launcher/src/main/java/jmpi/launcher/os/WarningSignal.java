package jmpi.launcher.os;

import java.util.Collection;
import jmpi.ffi.ThisProcess;

/**
 * SIGUSR2, by which schedulers warn of a job's end. A JVM keeps that signal for itself unless {@code _JAVA_SR_SIGNUM}
 * names another, as the launcher's script does for it and all ranks. Java ranks start with it ignored, so that only
 * those that ask hear of it.
 */
public final class WarningSignal {
    private static final String NAME = "USR2";
    private static final int NUMBER = 12;

    private WarningSignal() {}

    public static void onArrival(Runnable action) {
        Signals.handle(NAME, action);
    }

    /** Processes that are started until the result is run inherit the signal as ignored. */
    public static Runnable ignore() {
        return Signals.ignore(NAME);
    }

    /** Sends SIGUSR2 to the ranks and descendants that have a handler for it. It would kill the others. */
    public static void forwardTo(Collection<Process> ranks) {
        for (ProcessHandle process :
                Processes.withDescendants(ranks.stream().map(Process::toHandle).toList())) {
            if (Processes.catches(process, NUMBER)) {
                ThisProcess.signal(process.pid(), NUMBER);
            }
        }
    }
}
