package jmpi.launcher.wire;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import jmpi.internal.startup.diagnosis.RankState;

/** A message from a host up to the launcher. The events of one rank's PMI connection arrive in order. */
public sealed interface Event extends Serializable {
    record Connected(int rank) implements Event {}

    /** The other ranks can finish starting without this rank. Sent only in spawned and {@code --keep-going} jobs. */
    record Started(int rank) implements Event {}

    /** A PMI line that only the first launcher can answer. */
    record Requested(int rank, String line) implements Event {}

    /** A rank's profile so far, as a PMI line. */
    record Profiled(int rank, String line) implements Event {}

    /** An agent has gone, and with it these ranks. */
    record HostLost(List<Integer> ranks, Failure failure) implements Event {}

    /** The job must end because another of the launcher's jobs has failed. */
    record OtherJobFailed() implements Event {}

    record Finalized(int rank) implements Event {}

    /** {@code cause} completes the sentence "rank N ...". */
    record Aborted(int rank, int status, String cause) implements Event {}

    /** The rank's PMI connection has closed. This may come before or after its exit. */
    record Disconnected(int rank) implements Event {}

    record Exited(int rank, int status) implements Event {}

    /** The job must end for a reason that lies in no rank, such as a signal to the launcher. */
    record FatalError(Failure failure) implements Event {}

    /** A JVM cannot start the program, which explains any failure of a rank. */
    record StartupFailed(Failure failure) implements Event {}

    /** Repeated while the rank has been blocked for the stall timeout, with nothing moving. */
    record Stalled(int rank) implements Event {}

    /** The reply to {@link Command.QueryState}. */
    record StateReported(int rank, RankState state) implements Event {}

    /** Some rank wants a {@link Command.RankExited} when this rank's PMI connection has closed. */
    record ExitSubscribed(int rank) implements Event {}

    /** The launcher has received SIGUSR2. */
    record WarningSignalReceived() implements Event {}

    /** The launcher has received SIGUSR1, which asks what the ranks are doing. */
    record ReportRequested() implements Event {}

    /** All of a host's ranks are in a PMI barrier, and have put these values since the previous one. */
    record BarrierIn(int ranks, Map<String, String> keyValues) implements Event {}

    @SuppressWarnings("ArrayRecordComponent")
    record Output(int rank, boolean isError, byte[] text) implements Event {}

    /** Rank 0, on another host, has room for more standard input. */
    record StdinRequested() implements Event {}

    /** A message of the launcher's own that ends nothing. */
    record Message(String text) implements Event {}

    /** An agent's last event: no process is left in its subtree. */
    record AgentFinished() implements Event {}
}
