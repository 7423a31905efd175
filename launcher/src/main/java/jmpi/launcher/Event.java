package jmpi.launcher;

/** Something that the supervisor has to know. One rank's events arrive in the order in which they happened. */
sealed interface Event {
    record Connected(int rank) implements Event {}

    record Finalized(int rank) implements Event {}

    /** {@code cause} completes the sentence "rank N ...". */
    record Aborted(int rank, int status, String cause) implements Event {}

    /** The rank's PMI link has closed. This may come before or after its exit. */
    record Disconnected(int rank) implements Event {}

    record Exited(int rank, int status) implements Event {}

    /** The job must end for a reason that lies in no rank, such as a signal to the launcher. */
    record Stopped(Failure failure) implements Event {}
}
