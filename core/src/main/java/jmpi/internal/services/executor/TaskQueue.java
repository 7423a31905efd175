package jmpi.internal.services.executor;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tasks that wait for a worker, shared between the threads that submit them and the {@link Dispatcher}. */
public final class TaskQueue {
    private static final int DEFAULT_RETRIES = 2;

    private static final long MAX_WAITING_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    public volatile int retries = DEFAULT_RETRIES;
    private final ArrayDeque<RemoteTask<?>> waiting = new ArrayDeque<>();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final Runnable onChange;

    /** Those that were submitted and whose outcome has not been delivered. */
    private int unfinished;

    private boolean isShutDown;

    private long waitingBytes;

    /** All that have not been freed, and those among them that no one uses any more. */
    private final Set<SharedValue> shared = new HashSet<>();

    private final ArrayDeque<SharedValue> unused = new ArrayDeque<>();

    /** It is replaced, never changed. */
    volatile List<SharedValue> initializers = List.of();

    /** How many workers the executor began with. */
    volatile int workers = 1;

    private final Thread dispatcher = Thread.currentThread();

    TaskQueue(Runnable onChange) {
        this.onChange = onChange;
    }

    /** It waits while the queue is full, so that a program that submits faster than the workers work keeps its heap. */
    public void add(RemoteTask<?> task) {
        SharedValue.retainAll(this, task.shared);
        if (!tryAdd(task)) {
            task.shared.forEach(SharedValue::release);
            throw new RejectedExecutionException("the executor has been shut down");
        }
    }

    private synchronized boolean tryAdd(RemoteTask<?> task) {
        try {
            while (waitingBytes > MAX_WAITING_BYTES
                    && !isShutDown
                    && !Thread.currentThread().equals(dispatcher)) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (isShutDown) {
            return false;
        }
        putLast(task);
        unfinished++;
        if (waiting.size() == 1) {
            onChange.run();
        }
        return true;
    }

    synchronized void onShared(SharedValue value) {
        if (isShutDown) {
            value.free();
            throw new RejectedExecutionException("the executor has been shut down");
        }
        shared.add(value);
        if (value.use == SharedValue.Use.INITIALIZER) {
            initializers =
                    Stream.concat(initializers.stream(), Stream.of(value)).toList();
        }
    }

    synchronized void onUnused(SharedValue value) {
        unused.addLast(value);
        onChange.run();
    }

    /** The caller frees what it gets. */
    synchronized @Nullable SharedValue pollUnused() {
        SharedValue value = unused.pollFirst();
        shared.remove(value);
        return value;
    }

    /** Follows the last task. */
    synchronized void freeShared() {
        shared.forEach(SharedValue::free);
        shared.clear();
    }

    public synchronized void shutDown() {
        isShutDown = true;
        notifyAll();
        onFinished(0);
    }

    /** Shuts down, and returns the tasks that no worker has. */
    public synchronized List<RemoteTask<?>> drain() {
        List<RemoteTask<?>> drained = List.copyOf(waiting);
        waiting.clear();
        isShutDown = true;
        notifyAll();
        onFinished(drained.size());
        return drained;
    }

    /**
     * As {@link #drain}, for a program that may run the tasks itself. It cancels the batches of a map, whose stream
     * then throws.
     */
    public synchronized List<RemoteTask<?>> drainForCaller() {
        List<RemoteTask<?>> given = new ArrayList<>();
        for (RemoteTask<?> task : drain()) {
            if (task.isBatch) {
                task.cancel(false);
            } else {
                task.shared.forEach(this::leaveToCollector);
                given.add(task);
            }
        }
        return given;
    }

    private void leaveToCollector(SharedValue value) {
        if (shared.remove(value)) {
            value.freeWhenUnreachable();
            value.needs.forEach(this::leaveToCollector);
        }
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
            removeFirst().shared.forEach(SharedValue::release);
            onFinished(1);
        }
        return waiting.isEmpty() ? null : removeFirst();
    }

    /** Submitters are woken once half the room is free, so that they do not wake for each task. */
    private RemoteTask<?> removeFirst() {
        RemoteTask<?> task = waiting.removeFirst();
        boolean wasHalfFull = waitingBytes > MAX_WAITING_BYTES / 2;
        waitingBytes -= task.taskBytes;
        if (wasHalfFull && waitingBytes <= MAX_WAITING_BYTES / 2) {
            notifyAll();
        }
        return task;
    }

    /** Takes back a task that {@link #poll} gave out. */
    synchronized void putFirst(RemoteTask<?> task) {
        waiting.addFirst(task);
        waitingBytes += task.taskBytes;
    }

    synchronized void putLast(RemoteTask<?> task) {
        waiting.addLast(task);
        waitingBytes += task.taskBytes;
    }

    /** Completes a future on a thread of its own, since its dependent actions may take long. */
    void deliver(RemoteTask<?> task, Runnable completion) {
        task.shared.forEach(SharedValue::release);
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
