package jmpi.internal.engine.operation;

import java.util.concurrent.locks.Condition;
import jmpi.MpiException;
import jmpi.internal.base.process.Ranks;
import org.jspecify.annotations.Nullable;

/** Something that was started and that the engine's progress completes. */
public abstract class PendingOperation implements WaitTarget {
    public boolean done;

    public @Nullable MpiException failure;

    /** The send that must also be done before this receive counts as done. */
    public @Nullable PendingOperation partner;

    /** Runs in a later turn of progress, once this is done. */
    public @Nullable Runnable onComplete;

    /** Where threads sleep that wait for this alone. */
    public @Nullable Condition sleepers;

    /** When a test or a timed wait last checked that this operation can still complete, or 0. */
    public long lastCheckedNs;

    public final boolean isDone() {
        return done && (partner == null || partner.done);
    }

    /** Returns the part that is waited for next. */
    public PendingOperation pending() {
        return this;
    }

    /** Tells whether another part is waited for after {@link #pending}. */
    public boolean hasLaterPart() {
        return false;
    }

    /** Returns the part that must still finish if the request is released, because a peer waits for it, or null. */
    public @Nullable PendingOperation outgoing() {
        return this;
    }

    /** Tells whether the buffer may be confined to the thread that started the operation. */
    public boolean isConfined() {
        return true;
    }

    /** Returns the peer that it waits for, or {@link Ranks#ANY}. */
    public abstract int peer();

    /**
     * Returns how many bytes its status counts, or -1 for the empty status. A single message has a status of its own.
     */
    public long statusBytes() {
        return -1;
    }

    public int statusSource() {
        return 0;
    }

    public int statusTag() {
        return Ranks.ANY;
    }

    public @Nullable MpiException failure() {
        return failure;
    }

    public final void throwIfFailed() {
        if (failure() instanceof MpiException first) {
            // Make a new exception, because the stored one has the stack of whichever call was making progress.
            MpiException here =
                    new MpiException(first.reason(), first.worldRanks(), String.valueOf(first.getMessage()));
            here.initCause(first.getCause());
            throw here;
        }
    }

    /** Lets the operation's creator reuse it. The operation must be done, and nothing may refer to it any more. */
    public void recycle() {}

    /** Keeps the first failure. */
    public final void fail(MpiException cause) {
        if (failure == null) {
            failure = cause;
        }
    }
}
