package jmpi.launcher.wire;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.placement.Host;

/** A message from the launcher down to the hosts. */
public sealed interface Command extends Serializable {
    /** An agent's first command: the ranks to run, and the hosts below it in the launch tree. */
    record Launch(JobSpec job, Host localHost, List<Host> descendants) implements Command {}

    /** Ends a PMI barrier, and brings the values that all hosts put before it. */
    record BarrierOut(Map<String, String> keyValues) implements Command {}

    /** Lets ranks that called abort exit: the root cause is chosen, so their exits cannot be mistaken for it. */
    record AcknowledgeAborts() implements Command {}

    /** Answers {@link Event.ExitSubscribed}. */
    record RankExited(int rank) implements Command {}

    /** A rank of any job has died, and the others go on. */
    record RankDied(long job, int rank) implements Command {}

    /** Answers {@link Event.Requested} with a PMI line. */
    record Reply(int rank, String line) implements Command {}

    /** Passes SIGUSR2 on to the ranks that handle it. */
    record ForwardWarningSignal() implements Command {}

    /** Asks every rank what it is doing. */
    record QueryState() implements Command {}

    /** Standard input for rank 0; empty at end of file. */
    @SuppressWarnings("ArrayRecordComponent")
    record Stdin(byte[] bytes) implements Command {}

    /**
     * The last command.
     *
     * @param killsRanks whether ranks may still be running
     * @param checksStartup whether to find out first if the JVM could start the program at all
     */
    record Shutdown(boolean killsRanks, boolean checksStartup) implements Command {}
}
