package jmpi.internal.transport.spi;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessId;
import org.jspecify.annotations.Nullable;

/** A rank's place in its job. */
public interface JobMember {
    int rank();

    int size();

    /**
     * Tells whether a launcher started this process and watches it. If not, jmpi is a guest in the JVM: it never ends
     * the process, and the ranks must notice each other's deaths themselves.
     */
    default boolean isLaunched() {
        return true;
    }

    /** Tells whether a rank's process can exit while others run. One that ends in {@code MPI_Finalize} cannot. */
    default boolean exitsAlone() {
        return isLaunched();
    }

    /** Tells whether the job goes on when one of its ranks dies. */
    default boolean outlivesDeaths() {
        return !isLaunched();
    }

    /** Returns how long a transport is to bear a silent host, if the launcher has a limit of its own. */
    default Optional<Duration> linkTimeout() {
        return Optional.empty();
    }

    /** Tells whether a running collective gets a grace period after a death, which needs sleeps in real time. */
    default boolean sparesCollectives() {
        return true;
    }

    /** Tells whether every death is reported, by {@link #hasDied} or to the listener of {@link #onDeath}. */
    default boolean reportsDeaths() {
        return false;
    }

    /** Tells whether a rank that a transport lost this long ago would by now have been reported, had it died. */
    default boolean wouldHaveReported(int rank, long lostForNs) {
        return true;
    }

    /** Sets who hears, on another thread, of the deaths that a launcher announces. They may be in other jobs. */
    default void onDeath(Consumer<ProcessId> listener) {}

    /** Tells whether a rank is known to have ended without closing. It does not wait. */
    default boolean hasDied(int rank) {
        return false;
    }

    /** Returns another rank's abort, if that has been reported by other means than a packet. */
    default @Nullable MpiException reportedAbort() {
        return null;
    }
}
