package jmpi.internal.pmi;

import java.io.IOException;
import jmpi.MpiException;
import jmpi.internal.spi.JobMember;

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

    /** Tells a stand-in that this rank is ending the job, and what its calls will throw. */
    default void onAbort(MpiException cause) {}

    /** Tells whether all the job's ranks end with this JVM, whose exit then need not wait for messages to leave. */
    default boolean isWholeJobHere() {
        return false;
    }
}
