package jmpi.internal.progress;

import java.util.ArrayDeque;

/**
 * What completed operations set off. It runs between polls and never inside one, so it may send and receive; it must
 * not wait.
 */
public final class CompletionQueue {
    private final ArrayDeque<Runnable> due = new ArrayDeque<>();
    private boolean anyDue;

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

    /** Runs an action once an operation of one part, which is not done yet, is. */
    public void whenDone(PendingOperation operation, Runnable action) {
        operation.onComplete = action;
    }

    void add(Runnable callback) {
        due.addLast(callback);
        anyDue = true;
    }

    boolean areDue() {
        return anyDue;
    }

    /** Runs those that are due now, but not those that they add, so that a busy chain cannot hold the caller. */
    void run() {
        for (int left = due.size(); left > 0; left--) {
            due.removeFirst().run();
        }
        anyDue = !due.isEmpty();
    }
}
