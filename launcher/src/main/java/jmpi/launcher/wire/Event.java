package jmpi.launcher.wire;

import java.io.Serializable;
import java.util.Map;
import jmpi.internal.diagnosis.RankState;
import jmpi.launcher.os.WarningSignal;

/**
 * What travels from the hosts to the launcher. One rank's link gives its events in the order in which they happened.
 */
public sealed interface Event extends Serializable {
    record Connected(int rank) implements Event {}

    record Finalized(int rank) implements Event {}

    /** {@code cause} completes the sentence "rank N ...". */
    record Aborted(int rank, int status, String cause) implements Event {}

    /** The rank's PMI link has closed. This may come before or after its exit. */
    record Disconnected(int rank) implements Event {}

    record Exited(int rank, int status) implements Event {}

    /** The job must end for a reason that lies in no rank, such as a signal to the launcher. */
    record Stopped(Failure failure) implements Event {}

    /** A JVM cannot start the program, which explains any failure of a rank. */
    record Refused(Failure failure) implements Event {}

    /** Repeated while the rank has been blocked for the stall timeout, with nothing moving. */
    record Stalled(int rank) implements Event {}

    /** The answer to {@link Command.Query}. */
    record Described(int rank, RankState state) implements Event {}

    /** A rank wants to know when this one's link has closed. */
    record ExitWatched(int rank) implements Event {}

    /** The launcher has had the {@link WarningSignal}. */
    record Warned() implements Event {}

    record ReportWanted() implements Event {}

    /** All of a host's ranks are in a PMI barrier, and have published these values since the last. */
    record Arrived(int ranks, Map<String, String> published) implements Event {}

    @SuppressWarnings("ArrayRecordComponent")
    record Output(int rank, boolean isError, byte[] text) implements Event {}

    /** Rank 0, on another host, has room for more standard input. */
    record InputWanted() implements Event {}

    /** A message of the launcher's own that ends nothing. */
    record Note(String text) implements Event {}

    /** An agent's last word: nothing is left on its host or below it. */
    record Ended() implements Event {}
}
