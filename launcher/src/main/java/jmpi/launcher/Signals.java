package jmpi.launcher;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Signal;

/** Signals to the launcher, and the exit statuses by which signals show. */
final class Signals {
    /** Shells and the JDK report death by signal N as this status plus N. */
    private static final int BASE_STATUS = 128;

    /** Linux's signals, from number 1. */
    private static final List<String> NAMES = List.of(("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE"
                    + " ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
            .split(" ", 0));

    private static final List<String> STOPPING = List.of("HUP", "INT", "TERM");
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private Signals() {}

    /** Makes Ctrl-C and its kin end the job in good order. */
    static void forwardTo(Events events) {
        for (String name : STOPPING) {
            Signal.handle(new Signal(name), signal -> stop(events, signal));
        }
    }

    /** Returns the name, such as SIGKILL, of the signal that gives this exit status. */
    static Optional<String> nameOf(int status) {
        int index = status - BASE_STATUS - 1;
        return index >= 0 && index < NAMES.size() ? Optional.of("SIG" + NAMES.get(index)) : Optional.empty();
    }

    /** Whether the status comes from a signal that may have gone to the whole process group, launcher included. */
    static boolean mayBeShared(int status) {
        return nameOf(status).isPresent() && STOPPING.contains(NAMES.get(status - BASE_STATUS - 1));
    }

    private static void stop(Events events, Signal signal) {
        int status = BASE_STATUS + signal.getNumber();
        events.post(new Event.Stopped(new Failure(status, "the job was interrupted by SIG" + signal.getName())));
        // The launcher must end even if nobody reads the output that it still holds.
        Deadline deadline = Deadline.after(PATIENCE);
        while (!deadline.hasPassed()) {
            LockSupport.parkNanos(deadline.remainingNs());
        }
        Runtime.getRuntime().halt(status);
    }
}
