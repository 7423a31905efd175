package jmpi.internal.transport.spi;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The job as its launcher knows it: enough for ranks to find each other before they can exchange messages. */
public interface Bootstrap extends JobMember {
    /** Publishes text of any length, which others can read after the next {@link #barrier}. */
    void publish(String key, String value) throws IOException;

    void barrier() throws IOException;

    /** Returns what {@code rank} published under {@code key}. */
    String lookUp(int rank, String key) throws IOException;

    /** Returns the number by which the launcher tells this job from all others, or 0 if it has none. */
    default long jobId() {
        return 0;
    }

    /** Returns null unless what started the job can also carry its packets. */
    default NetworkTransport.@Nullable Provider network() {
        return null;
    }

    /** Tells whether the launcher answers {@link #hasExited}. */
    default boolean reportsExits() {
        return false;
    }

    /** Tells whether a rank's process has ended. The first answer for a rank may be a stale no, so ask again. */
    default boolean hasExited(int rank) throws IOException {
        return false;
    }
}
