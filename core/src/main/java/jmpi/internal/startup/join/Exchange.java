package jmpi.internal.startup.join;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What ranks have in place of a launcher. */
public interface Exchange {
    /** Returns every rank's text, once all have given theirs. */
    String[] allGather(String text) throws IOException;

    /**
     * Tries to give one more text after an exchange has failed here, for ranks that wait in that one or the next. It is
     * not needed where {@link #leave} ends their wait.
     */
    default void announceFailure(String text) {}

    /** Tells whether a rank is known to have ended without leaving. Any thread may call it. */
    default boolean hasDied(int rank) {
        return false;
    }

    /** Tells whether {@link #hasDied} hears of every death. */
    default boolean reportsDeaths() {
        return false;
    }

    /** Tells the others, if it can, that a rank has ended the job. Any thread may call it. */
    default void announceAbort(int rank, String message) {}

    /** Returns the first such announcement, as the rank, a space and the message. */
    default @Nullable String abortAnnouncement() {
        return null;
    }

    /** Says that this rank has closed, so that its end is no death. */
    default void leave() {}
}
