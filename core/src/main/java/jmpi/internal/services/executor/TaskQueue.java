package jmpi.internal.services.executor;

import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The tasks that wait for a worker, shared between the threads that submit them and the {@link Dispatcher}. */
public final class TaskQueue {
    private static final int DEFAULT_RETRIES = 2;

    public volatile int retries = DEFAULT_RETRIES;
    private final ArrayDeque<RemoteTask<?>> waiting = new ArrayDeque<>();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final Runnable onChange;

    /** Those that were submitted and whose outcome has not been delivered. */
    private int unfinished;

    private boolean isShutDown;

    TaskQueue(Runnable onChange) {
        this.onChange = onChange;
    }

    public synchronized void add(RemoteTask<?> task) {
        if (isShutDown) {
            throw new RejectedExecutionException("the executor has been shut down");
        }
        waiting.addLast(task);
        unfinished++;
        if (waiting.size() == 1) {
            onChange.run();
        }
    }

    public synchronized void shutDown() {
        isShutDown = true;
        onFinished(0);
    }

    /** Shuts down, and returns the tasks that no worker has. */
    public synchronized List<RemoteTask<?>> drain() {
        List<RemoteTask<?>> drained = List.copyOf(waiting);
        waiting.clear();
        isShutDown = true;
        onFinished(drained.size());
        return drained;
    }

    public synchronized boolean isShutDown() {
        return isShutDown;
    }

    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return terminated.await(timeout, unit);
    }

    /** Skips those that were cancelled. */
    synchronized @Nullable RemoteTask<?> poll() {
        while (waiting.peekFirst() instanceof RemoteTask<?> first && first.isDone()) {
            waiting.removeFirst();
            onFinished(1);
        }
        return waiting.pollFirst();
    }

    /** Takes back a task that {@link #poll} gave out. */
    synchronized void putFirst(RemoteTask<?> task) {
        waiting.addFirst(task);
    }

    synchronized void putLast(RemoteTask<?> task) {
        waiting.addLast(task);
    }

    /** Completes a future on a thread of its own, since its dependent actions may take long. */
    void deliver(Runnable completion) {
        Thread.ofVirtual().start(() -> {
            try {
                completion.run();
            } finally {
                onFinished(1);
            }
        });
    }

    private synchronized void onFinished(int tasks) {
        unfinished -= tasks;
        if (isShutDown && unfinished == 0) {
            terminated.countDown();
            onChange.run();
        }
    }
}
