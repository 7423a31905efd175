package jmpi.internal.engine.operation;

import jmpi.internal.base.process.Ranks;
import org.jspecify.annotations.Nullable;

/** What a wait is for. Nothing asks until the wait has been long. */
public interface WaitTarget {
    long context();

    /** The tag, or {@link Ranks#ANY}. */
    default int tag() {
        return Ranks.ANY;
    }

    default boolean isSend() {
        return false;
    }

    /** Tells whether it is a receive of the program's own. */
    default boolean isUsersReceive() {
        return false;
    }

    /** The job's ranks of those that could end a wait for {@link Ranks#ANY}, or null for all. */
    default int @Nullable [] candidates() {
        return null;
    }

    /** What all ranks' calls must agree on in the collective that it is part of, or 0 outside one. */
    default int signature() {
        return 0;
    }

    /** Tells whether the wait must throw when any member of the communicator has died, or that is revoked. */
    default boolean involvesAllMembers() {
        return false;
    }

    /** Tells whether the wait ends by itself even if its peer is gone. */
    default boolean outlivesPeers() {
        return false;
    }
}
