package jmpi.internal.startup.pmi;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import jmpi.MpiException;
import jmpi.internal.transport.spi.JobMember;

/** Whatever hears how a running rank ends: a launcher, or a stand-in for one. */
public interface Supervisor extends JobMember {
    /** Says that this rank has closed MPI, so that its exit is no failure. */
    void finish() throws IOException;

    /**
     * Ends the whole job, this process included. A stand-in only tells the user, for a failure that no call can throw.
     *
     * @param cause completes the sentence "rank N ..."
     */
    default void abort(int status, String cause) {
        System.err.println("jmpi: rank " + rank() + " " + cause);
    }

    /** Sets what to run before {@link #abort} ends the process. */
    default void beforeAbort(Runnable action) {}

    /** Sends jmpirun a line that needs no answer. Any thread may call it. Other launchers are told nothing. */
    default void tell(PmiLine notice) {}

    /** Tells a stand-in that this rank is ending the job, and what its calls will throw. */
    default void onAbort(MpiException cause) {}

    /** Returns 0 unless another job has spawned this one, and otherwise its number among the spawned. */
    default int spawnNumber() {
        return 0;
    }

    /** Returns how many ranks run each program of the launcher's command line. */
    default long[] programSizes() {
        return new long[] {size()};
    }

    /** Returns the launcher's {@code MPI_UNIVERSE_SIZE}, or the job's size if it names none. */
    default int universeSize() {
        return size();
    }

    /** Tells whether {@link #request} works, as it does under jmpirun. */
    default boolean takesRequests() {
        return false;
    }

    /**
     * Sends one of {@link PmiLine}'s requests. The result is the reply's value, or fails with its error as an
     * {@link IOException}.
     */
    default CompletableFuture<Optional<String>> request(PmiLine request) {
        throw new UnsupportedOperationException();
    }

    /** Tells whether all the job's ranks end with this JVM, whose exit then need not wait for messages to leave. */
    default boolean isWholeJobHere() {
        return false;
    }
}
