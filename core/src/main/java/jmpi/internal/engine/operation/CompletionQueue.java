package jmpi.internal.engine.operation;

import java.util.ArrayDeque;

/** The callbacks of completed operations. They run between polls, so they may send and receive, but must not block. */
public final class CompletionQueue {
    private final ArrayDeque<Runnable> due = new ArrayDeque<>();
    /** Whether a callback is waiting. It is a field because every turn of progress reads it. */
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

    /** Runs an action in a later turn of progress, once the operation is done. An operation can have only one. */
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

    /** Runs the callbacks that are due now. Any that they add wait for the next turn, so that this call always ends. */
    public void run() {
        for (int left = due.size(); left > 0; left--) {
            due.removeFirst().run();
        }
        anyDue = !due.isEmpty();
    }
}
