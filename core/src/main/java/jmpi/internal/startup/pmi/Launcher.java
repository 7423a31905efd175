package jmpi.internal.startup.pmi;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import jmpi.internal.transport.spi.Bootstrap;

/** The launcher that started this rank, or a stand-in for one if the process was started in another way. */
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

    /** Called once the transports are open. */
    default void onStarted() throws IOException {}

    /** Called when this rank has failed to join, so that other ranks, which may not know, can be told. */
    default void onJoinFailure(String cause) {}

    /** Sets what to run, on another thread, when jmpirun asks what this rank is doing. */
    default void onQuery(Runnable answer) {}
}
