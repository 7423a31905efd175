package jmpi.internal.p2p;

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
}
