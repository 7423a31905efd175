package jmpi.launcher.wire;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.os.WarningSignal;
import jmpi.launcher.placement.Host;

/** What travels from the launcher to the hosts. */
public sealed interface Command extends Serializable {
    /** An agent's first order: the ranks to run, and the hosts whose agents it starts in turn. */
    record Launch(JobSpec job, Host here, List<Host> below) implements Command {}

    /** Ends a PMI barrier. */
    record Release(Map<String, String> published) implements Command {}

    /** The cause of the job's failure is settled, so that nothing can be mistaken for it any more. */
    record Verdict() implements Command {}

    /** Answers {@link Event.ExitWatched}. */
    record RankExited(int rank) implements Command {}

    /** Passes the {@link WarningSignal} on. */
    record Warn() implements Command {}

    /** Asks every rank what it is doing. */
    record Query() implements Command {}

    /** Standard input for rank 0; none at its end. */
    @SuppressWarnings("ArrayRecordComponent")
    record Input(byte[] bytes) implements Command {}

    /**
     * The last order.
     *
     * @param terminates whether ranks may still be running
     * @param checksStartup whether to settle first if the JVM refused the program
     */
    record End(boolean terminates, boolean checksStartup) implements Command {}
}
