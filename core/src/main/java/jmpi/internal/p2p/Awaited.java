package jmpi.internal.p2p;

import org.jspecify.annotations.Nullable;

/** What a wait is for. Nothing asks until the wait has been long. */
public interface Awaited {
    long context();

    /** The source and tag, or the pattern for them. */
    default long envelope() {
        return Envelopes.of(Engine.ANY, Engine.ANY);
    }

    default boolean isSend() {
        return false;
    }

    /** The job's ranks of those that could end a wait for {@link Engine#ANY}, or null for all. */
    default int @Nullable [] candidates() {
        return null;
    }

    /** What all ranks' calls must agree on in the collective that it is part of, or 0 outside one. */
    default int signature() {
        return 0;
    }
}
