package jmpi.internal.engine.operation;

import jmpi.internal.base.process.Ranks;
import org.jspecify.annotations.Nullable;

/** What a wait is for, as fault checks, stall reports and the profiler need to know it. */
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

    /** The peers that could end a wait for {@link Ranks#ANY}, as indexes in the process table, or null for all. */
    default int @Nullable [] candidates() {
        return null;
    }

    /** The call signature of the collective that the wait belongs to, or 0 outside a collective. */
    default int signature() {
        return 0;
    }

    /** Tells whether the wait must throw when any member dies or the communicator is revoked. */
    default boolean involvesAllMembers() {
        return false;
    }

    /** Tells whether the wait ends by itself even if its peer is gone. */
    default boolean outlivesPeers() {
        return false;
    }
}
