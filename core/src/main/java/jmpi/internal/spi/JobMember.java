package jmpi.internal.spi;

import jmpi.MpiException;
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

    /** Tells whether a rank is known to have ended without closing. It does not wait. */
    default boolean hasDied(int rank) {
        return false;
    }

    /** Returns another rank's abort, if that has been reported by other means than a packet. */
    default @Nullable MpiException reportedAbort() {
        return null;
    }
}
