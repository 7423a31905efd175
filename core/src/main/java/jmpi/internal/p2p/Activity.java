package jmpi.internal.p2p;

import java.util.concurrent.locks.Condition;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** Something that was started and that the engine's progress completes. */
public abstract sealed class Activity implements Awaited permits Transfer, Task {
    boolean done;

    @Nullable
    MpiException failure;

    /** Runs in a later turn of progress, once this is done. */
    @Nullable
    Runnable watcher;

    /** Where threads sleep that wait for this alone. */
    @Nullable
    Condition sleepers;

    /** When a wait with a limit last asked whether it could ever complete, or 0. */
    long judgedNs;

    public boolean isDone() {
        return done;
    }

    /** Returns the part that is waited for next. */
    public Activity pending() {
        return this;
    }

    /** Returns the part that other ranks wait for, if there is one. */
    public @Nullable Activity outgoing() {
        return this;
    }

    /** Returns the peer that it waits for, or {@link Engine#ANY}. */
    public abstract int peer();

    public @Nullable MpiException failure() {
        return failure;
    }

    public final void throwIfFailed() {
        if (failure() instanceof MpiException first) {
            // It was made inside whichever call happened to make progress.
            MpiException here =
                    new MpiException(first.reason(), first.worldRanks(), String.valueOf(first.getMessage()));
            here.initCause(first.getCause());
            throw here;
        }
    }

    /** Keeps the first failure. */
    public final void fail(MpiException cause) {
        if (failure == null) {
            failure = cause;
        }
    }
}
