package jmpi.launcher;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** What travels from the launcher to the hosts. */
sealed interface Order extends Serializable {
    /** An agent's first order: the ranks to run, and the hosts whose agents it starts in turn. */
    record Launch(JobSpec job, Host here, List<Host> below) implements Order {}

    /** Ends a PMI barrier. */
    record Release(Map<String, String> published) implements Order {}

    /** The cause of the job's failure is settled, so that nothing can be mistaken for it any more. */
    record Verdict() implements Order {}

    /** Answers {@link Event.ExitWatched}. */
    record RankExited(int rank) implements Order {}

    /** Passes the {@link WarningSignal} on. */
    record Warn() implements Order {}

    /** Asks every rank what it is doing. */
    record Query() implements Order {}

    /** Standard input for rank 0; none at its end. */
    @SuppressWarnings("ArrayRecordComponent")
    record Input(byte[] bytes) implements Order {}

    /**
     * The last order.
     *
     * @param terminates whether ranks may still be running
     * @param checksStartup whether to settle first if the JVM refused the program
     */
    record End(boolean terminates, boolean checksStartup) implements Order {}
}
