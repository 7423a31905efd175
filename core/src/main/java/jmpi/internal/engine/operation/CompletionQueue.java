package jmpi.internal.engine.operation;

import java.util.ArrayDeque;

/**
 * What completed operations set off. It runs between polls and never inside one, so it may send and receive; it must
 * not wait.
 */
public final class CompletionQueue {
    private final ArrayDeque<Runnable> due = new ArrayDeque<>();
    /** Every turn of progress reads it. */
    public boolean anyDue;

    public void complete(PendingOperation operation) {
        operation.done = true;
        if (operation.onComplete != null) {
            add(operation.onComplete);
            operation.onComplete = null;
        }
        if (operation.sleepers != null) {
            operation.sleepers.signalAll();
        }
    }

    /** Runs an action in a later turn of progress, once the operation is done. There can be one. */
    public void whenDone(PendingOperation operation, Runnable action) {
        PendingOperation pending = operation.pending();
        if (operation.isDone()) {
            add(action);
        } else if (operation.hasLaterPart()) {
            pending.onComplete = () -> whenDone(operation, action);
        } else {
            pending.onComplete = action;
        }
    }

    public void add(Runnable callback) {
        due.addLast(callback);
        anyDue = true;
    }

    /** Runs those that are due now, but not those that they add, so that a busy chain cannot hold the caller. */
    public void run() {
        for (int left = due.size(); left > 0; left--) {
            due.removeFirst().run();
        }
        anyDue = !due.isEmpty();
    }
}
