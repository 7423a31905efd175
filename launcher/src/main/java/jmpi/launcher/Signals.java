package jmpi.launcher;

import java.util.List;
import java.util.Optional;

/** The exit statuses by which signals show. */
final class Signals {
    /** Shells and the JDK report death by signal N as this status plus N. */
    private static final int BASE_STATUS = 128;

    /** Linux's signals, from number 1. */
    private static final List<String> NAMES = List.of(("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE"
                    + " ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
            .split(" ", 0));

    private static final List<String> STOPPING = List.of("HUP", "INT", "TERM");

    private Signals() {}

    /** Returns the name, such as SIGKILL, of the signal that gives this exit status. */
    static Optional<String> nameOf(int status) {
        int index = status - BASE_STATUS - 1;
        return index >= 0 && index < NAMES.size() ? Optional.of("SIG" + NAMES.get(index)) : Optional.empty();
    }

    /** Whether the status comes from a signal that may have gone to the whole process group, launcher included. */
    static boolean mayBeShared(int status) {
        return nameOf(status).isPresent() && STOPPING.contains(NAMES.get(status - BASE_STATUS - 1));
    }
}
