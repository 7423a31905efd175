package jmpi.internal.startup.pmi;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import jmpi.internal.transport.spi.Bootstrap;

/** Whatever started this rank, or stands in for a launcher in a JVM that jmpi is a guest in. */
public interface Launcher extends Bootstrap, Supervisor {
    /** Where {@code jmpirun} tells the ranks how many run each program, as in {@code 1,3}. */
    String PROGRAMS_VARIABLE = "JMPIRUN_PROGRAMS";

    /** Tells whether jmpirun started this process, or another launcher that serves PMI or PMIx. */
    static boolean isNamedIn(Map<String, String> environment) {
        return environment.containsKey(PmiLine.SOCKET_VARIABLE)
                || environment.containsKey("PMI_FD")
                || PmixLauncher.isNamedIn(environment);
    }

    /** Connects to the launcher that the environment names; with none, the job is this process alone. */
    static Launcher connect(Map<String, String> environment) throws IOException {
        if (!isNamedIn(environment)) {
            OtherLaunchers.refuse(environment);
            return none();
        }
        if (!environment.containsKey(PmiLine.SOCKET_VARIABLE)) {
            OtherLaunchers.refuseSharedRank(environment);
        }
        try {
            return environment.containsKey(PmiLine.SOCKET_VARIABLE) || environment.containsKey("PMI_FD")
                    ? PmiClient.open(environment)
                    : PmixLauncher.open(environment);
        } catch (IOException e) {
            List<String> variables = RankAncestry.jobVariables(environment);
            variables.sort(null);
            throw new IOException(
                    e.getMessage() + ". Only one process can join as each rank; if this one has inherited "
                            + String.join(", ", variables) + " and is to run alone, unset them",
                    e);
        }
    }

    /** Returns the stand-in for a process that is a job of its own. */
    static Launcher none() {
        return new NoLauncher();
    }

    /** Follows the opening of the transports. */
    default void onStarted() throws IOException {}

    /** Follows a failure to join that perhaps only this rank knows of. */
    default void onJoinFailure(String cause) {}

    /** Sets what to run, on another thread, when jmpirun asks what this rank is doing. */
    default void onQuery(Runnable answer) {}
}
