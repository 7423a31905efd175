package jmpi;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import jmpi.internal.executor.Dispatcher;
import jmpi.internal.executor.RemoteTask;
import jmpi.internal.executor.TaskQueue;
import jmpi.internal.executor.Worker;

/**
 * An {@link ExecutorService} whose tasks run on other ranks, as mpi4py's {@code MPICommExecutor} and
 * {@code MPIPoolExecutor} do.
 *
 * <pre>{@code
 * MpiExecutor.run(mpi.world(), pool -> {
 *     Future<Double> root = pool.submit(() -> Math.sqrt(2));
 *     System.out.println(root.get());
 * });
 * }</pre>
 *
 * <p>A task is serialised when it is submitted, and its result or exception on the worker, with the worker's stack. A
 * task whose worker dies is given to another, and so may run more than once. One that has begun cannot be interrupted.
 */
public final class MpiExecutor extends AbstractExecutorService {
    /**
     * A task that can travel. A lambda that is passed to {@link #submit(Task)} is one.
     *
     * @param <T> the type of its result
     */
    @FunctionalInterface
    public interface Task<T> extends Callable<T>, Serializable {}

    /**
     * What submits the tasks. It runs on a thread of its own, since the rank's thread hands them out, and so may call
     * jmpi only at the level {@link ThreadLevel#MULTIPLE}.
     *
     * @param <X> what it throws
     */
    @FunctionalInterface
    public interface Manager<X extends Exception> {
        /** The executor is shut down when this returns. If it throws, tasks that have not begun are cancelled. */
        void run(MpiExecutor pool) throws X;
    }

    private final TaskQueue queue;

    private MpiExecutor(TaskQueue queue) {
        this.queue = queue;
    }

    /**
     * Collectively runs a farm: the manager on the first living rank, and its tasks on the others. A rank that is alone
     * runs them itself. It returns on all ranks when the manager and its tasks have ended.
     */
    public static <X extends Exception> void run(Comm comm, Manager<X> manager) throws X {
        requireNonNull(manager, "manager");
        try (Comm farm = comm.shrink()) {
            if (farm.rank() == 0) {
                manage(new Dispatcher(farm.impl, null), manager);
            } else {
                Worker.serve(farm.impl);
            }
        }
    }

    /**
     * As {@link #run}, on this rank alone, with workers that it {@linkplain Comm#spawn spawns}. One that dies is
     * replaced.
     */
    public static <X extends Exception> void spawn(Mpi mpi, int workers, Manager<X> manager) throws X {
        requireNonNull(manager, "manager");
        Comm self = mpi.self();
        manage(
                new Dispatcher(
                        self.spawn(workers, SpawnedWorker.class).impl, () -> self.spawn(1, SpawnedWorker.class).impl),
                manager);
    }

    /**
     * Sets how often a task is given to another worker, after which it fails with the reason {@code PROCESS_FAILED}.
     * The default is 2.
     */
    public void setRetries(int retries) {
        if (retries < 0) {
            throw new IllegalArgumentException("retries is " + retries + " but must be 0 or more");
        }
        queue.retries = retries;
    }

    /**
     * Submits a task.
     *
     * @throws RejectedExecutionException if it cannot be serialised, or the executor has been shut down
     */
    public <T> CompletableFuture<T> submit(Task<T> task) {
        return start(task);
    }

    /** Submits a serialisable task. What it throws goes to the calling thread's handler of uncaught exceptions. */
    @Override
    public void execute(Runnable task) {
        if (task instanceof RemoteTask<?> remote) {
            queue.add(remote);
            return;
        }
        Thread caller = Thread.currentThread();
        Thread.UncaughtExceptionHandler handler = caller.getUncaughtExceptionHandler();
        RemoteTask<Boolean> remote = RemoteTask.of(task, true);
        var _ = remote.whenComplete((_, failure) -> {
            if (failure != null && !remote.isCancelled()) {
                handler.uncaughtException(caller, Objects.requireNonNullElse(failure.getCause(), failure));
            }
        });
        queue.add(remote);
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        CompletableFuture<T> first = firstToSucceed(tasks);
        try {
            return first.get();
        } finally {
            first.cancel(false);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture<T> first = firstToSucceed(tasks);
        try {
            return first.get(timeout, unit);
        } finally {
            first.cancel(false);
        }
    }

    @Override
    public void shutdown() {
        queue.shutDown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return new ArrayList<>(queue.drain());
    }

    @Override
    public boolean isShutdown() {
        return queue.isShutDown();
    }

    @Override
    public boolean isTerminated() {
        return queue.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return queue.awaitTermination(timeout, unit);
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return new RemoteTask<>(task);
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return RemoteTask.of(task, result);
    }

    private <T> CompletableFuture<T> start(Callable<T> task) {
        RemoteTask<T> remote = new RemoteTask<>(task);
        queue.add(remote);
        return remote;
    }

    /** The JDK's own way wraps each task in one that cannot travel. */
    private <T> CompletableFuture<T> firstToSucceed(Collection<? extends Callable<T>> tasks) {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("tasks is empty");
        }
        CompletableFuture<T> first = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(tasks.size());
        for (RemoteTask<T> started :
                tasks.stream().map(task -> new RemoteTask<T>(task)).toList()) {
            queue.add(started);
            var _ = first.whenComplete((_, _) -> started.cancel(false));
            var _ = started.whenComplete((value, failure) -> {
                if (failure == null) {
                    first.complete(value);
                } else if (left.decrementAndGet() == 0) {
                    first.completeExceptionally(failure);
                }
            });
        }
        return first;
    }

    @SuppressWarnings("unchecked")
    private static <X extends Exception> void manage(Dispatcher dispatcher, Manager<X> manager) throws X {
        TaskQueue queue = dispatcher.queue;
        CompletableFuture<Optional<Throwable>> end = new CompletableFuture<>();
        Thread.ofPlatform().name("jmpi-manager").daemon().start(() -> {
            try {
                manager.run(new MpiExecutor(queue));
                queue.shutDown();
                end.complete(Optional.empty());
            } catch (Throwable e) {
                queue.drain().forEach(task -> task.cancel(false));
                end.complete(Optional.of(e));
            }
        });
        dispatcher.run();
        Throwable failure = end.join().orElse(null);
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw (X) failure;
        }
    }
}
