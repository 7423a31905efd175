package jmpi.internal.engine.operation;

import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import jmpi.internal.transport.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/** Passes actions from any thread to the thread that drives the engine, and wakes it. Actions must not block. */
public final class ExternalEvents {
    private final HostMemory host;
    private final int self;
    private final ArrayDeque<Runnable> actions = new ArrayDeque<>();
    /** Whether an action is waiting. It is a field because every send and every poll reads it. */
    public volatile boolean anyDue;

    private boolean isClosed;

    /** How many tasks of {@link #postAfter} are unfinished. Only the thread that drives the engine uses it. */
    private int unfinished;

    public ExternalEvents(HostMemory host, int self) {
        this.host = host;
        this.self = self;
    }

    /** Does nothing once the rank has closed. */
    public synchronized void post(Runnable action) {
        if (!isClosed) {
            actions.addLast(action);
            anyDue = true;
            VarHandle.fullFence();
            host.wake(self);
        }
    }

    /** Posts an action when another thread finishes some work. Until then, the rank does not count as stalled. */
    public void postAfter(CompletableFuture<?> work, Runnable action) {
        unfinished++;
        var _ = work.whenComplete((_, _) -> post(() -> {
            unfinished--;
            action.run();
        }));
    }

    public boolean hasUnfinishedWork() {
        return unfinished > 0;
    }

    public boolean areDue() {
        return anyDue;
    }

    public void run() {
        for (Runnable action = take(); action != null; action = take()) {
            action.run();
        }
    }

    /** Comes before the rank's memory is unmapped. */
    public synchronized void close() {
        isClosed = true;
    }

    private synchronized @Nullable Runnable take() {
        anyDue = actions.size() > 1;
        return actions.pollFirst();
    }
}
