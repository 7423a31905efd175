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
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import jmpi.internal.services.executor.Dispatcher;
import jmpi.internal.services.executor.LazyMap;
import jmpi.internal.services.executor.RemoteTask;
import jmpi.internal.services.executor.SharedHandle;
import jmpi.internal.services.executor.SharedValue;
import jmpi.internal.services.executor.TaskQueue;
import jmpi.internal.services.executor.Worker;
import org.jspecify.annotations.Nullable;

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
 * <p>A task is serialised when it is submitted, and its result or exception on the worker, with the worker's stack.
 * Records and optionals in them need not be {@code Serializable}. A task whose worker dies is given to another, and so
 * may run more than once. One that has begun cannot be interrupted.
 *
 * <p>A lambda that is written as an argument of one of this class's methods is serialisable. Elsewhere, as for an
 * {@link ExecutorCompletionService} or a variable of the type {@code ExecutorService}, give it the type {@link Task} or
 * {@link Action}. In Kotlin, a lambda keeps its result if the call names the type: {@code pool.submit<Int> { 6 * 7 }}.
 */
public final class MpiExecutor extends AbstractExecutorService {
    /**
     * A task that can travel.
     *
     * @param <T> the type of its result
     */
    @FunctionalInterface
    public interface Task<T extends @Nullable Object> extends Callable<T>, Serializable {}

    /** A task without a result that can travel. */
    @FunctionalInterface
    @SuppressWarnings("FunctionalInterfaceMethodChanged")
    public interface Action extends Runnable, Serializable {
        /** Does the work. */
        void call() throws Exception;

        /** Calls {@link #call}, and throws what that throws, even a checked exception. */
        @Override
        default void run() {
            try {
                call();
            } catch (Exception e) {
                MpiExecutor.<RuntimeException>rethrow(e);
            }
        }
    }

    /**
     * A function that can travel.
     *
     * @param <I> the type of its input
     * @param <R> the type of its result
     */
    @FunctionalInterface
    public interface Mapper<I extends @Nullable Object, R extends @Nullable Object> extends Serializable {
        /** Returns the result for one input. */
        R apply(I input) throws Exception;
    }

    /**
     * A value of which each worker has one copy. A task that captures this holds only a reference.
     *
     * @param <T> the type of the value
     */
    public interface Shared<T> extends Supplier<T>, AutoCloseable {
        /** Returns this worker's copy, or on the manager the original. */
        @Override
        T get();

        /**
         * On the manager, lets the workers forget the value once the tasks that hold it have ended. The executor's end
         * does so too.
         */
        @Override
        void close();
    }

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

    private record SharedReference<T>(SharedHandle<T> handle) implements Shared<T>, Serializable {
        SharedReference(SharedValue value) {
            this(new SharedHandle<>(value));
        }

        @Override
        public T get() {
            return handle.get();
        }

        @Override
        public void close() {
            handle.close();
        }
    }

    /** What {@link #newTaskFor} last gave a thread, until that calls {@link #execute}. */
    private static final ThreadLocal<RemoteTask<?>> LAST_MADE = new ThreadLocal<>();

    private final TaskQueue queue;

    private MpiExecutor(TaskQueue queue) {
        this.queue = queue;
    }

    /**
     * Collectively runs a farm: the manager on the first living rank, and its tasks on the others. A rank that is alone
     * runs them itself. It returns on all ranks when the manager and its tasks have ended. In a launched process,
     * threads that tasks leave running get two seconds after the program's own have ended.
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
     * The default is 2. Where dead workers are not replaced, it may fail sooner, to save the last worker.
     */
    public void setRetries(int retries) {
        if (retries < 0) {
            throw new IllegalArgumentException("retries is " + retries + " but must be 0 or more");
        }
        queue.retries = retries;
    }

    /**
     * Returns a reference to a value as it is now, which travels to a worker only with the first task there that holds
     * it.
     */
    public <T> Shared<T> share(T value) {
        return new SharedReference<>(new SharedValue(queue, SharedValue.Use.VALUE, requireNonNull(value, "value")));
    }

    /** As {@link #share}, for a value that each worker makes when it first needs it, such as a connection. */
    public <T> Shared<T> perWorker(Task<T> factory) {
        return new SharedReference<>(
                new SharedValue(queue, SharedValue.Use.FACTORY, requireNonNull(factory, "factory")));
    }

    /**
     * Has each worker, and each replacement, run an action once before its next task. If that throws, so do the
     * worker's tasks from then on.
     */
    public void initializeWorkers(Action action) {
        requireNonNull(action, "action");
        var _ = new SharedValue(queue, SharedValue.Use.INITIALIZER, (Task<Boolean>) () -> {
            action.call();
            return true;
        });
    }

    /**
     * Returns a function's results on the workers, in the order of the inputs. Inputs are read only as results are
     * taken, and so may be endless. Short tasks travel in batches. The stream throws a {@link CompletionException} in
     * place of the first result that fails. Closing it cancels what has not begun.
     */
    public <I, R> Stream<R> map(Stream<? extends I> inputs, Mapper<I, R> function) {
        return map(inputs, function, true);
    }

    /** As {@link #map}, with the results as they finish. */
    public <I, R> Stream<R> mapUnordered(Stream<? extends I> inputs, Mapper<I, R> function) {
        return map(inputs, function, false);
    }

    private <I, R> Stream<R> map(Stream<? extends I> inputs, Mapper<I, R> function, boolean isOrdered) {
        LazyMap<I, R> results =
                new LazyMap<>(queue, requireNonNull(function, "function")::apply, inputs.iterator(), isOrdered);
        return StreamSupport.stream(results, false).onClose(results::close).onClose(inputs::close);
    }

    /**
     * Submits a task. Like every way to submit, it waits while the tasks that no worker has yet take more than 64 MiB,
     * or a sixteenth of the heap.
     *
     * @throws RejectedExecutionException if it cannot be serialised, or the executor has been shut down
     */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
        return start(RemoteTask.of(task));
    }

    /** As {@link #submit(Task)}, for a task without a result. */
    public CompletableFuture<@Nullable Void> submit(Action task) {
        return start(RemoteTask.<@Nullable Void>of(task, null));
    }

    /**
     * Submits a serialisable task. It must not be null: the annotation only makes Kotlin's compiler prefer
     * {@link #submit(Action)} for a lambda, where it would otherwise find the two ambiguous.
     */
    @Override
    public Future<?> submit(@Nullable Runnable task) {
        return super.submit(requireNonNull(task, "task"));
    }

    /** As {@link #submit(Action)}, with a future that gives {@code result} as the task has left it. */
    public <T> CompletableFuture<T> submit(Action task, T result) {
        return start(RemoteTask.of(task, result));
    }

    /** As {@link #execute(Runnable)}, for a lambda. */
    public void execute(Action task) {
        execute((Runnable) task);
    }

    /** Submits a serialisable task. What it throws goes to the calling thread's handler of uncaught exceptions. */
    @Override
    public void execute(Runnable task) {
        RemoteTask<?> made = LAST_MADE.get();
        LAST_MADE.remove();
        if (task instanceof RemoteTask<?> remote) {
            queue.add(remote);
            return;
        }
        if (made != null && !made.isDone() && task.getClass().getEnclosingClass() == ExecutorCompletionService.class) {
            // The service has wrapped that task. Once it is done, running the wrapper only queues its future.
            var _ = start(made).whenComplete((_, _) -> task.run());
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

    /** As {@link #invokeAll(Collection)}, for a list of lambdas. */
    public <T> List<Future<T>> invokeAll(List<? extends Task<T>> tasks) throws InterruptedException {
        return super.invokeAll(tasks);
    }

    /** As {@link #invokeAll(Collection, long, TimeUnit)}, for a list of lambdas. */
    public <T> List<Future<T>> invokeAll(List<? extends Task<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return super.invokeAll(tasks, timeout, unit);
    }

    /** As {@link #invokeAny(Collection)}, for a list of lambdas. */
    public <T> T invokeAny(List<? extends Task<T>> tasks) throws InterruptedException, ExecutionException {
        return super.invokeAny(tasks);
    }

    /** As {@link #invokeAny(Collection, long, TimeUnit)}, for a list of lambdas. */
    public <T> T invokeAny(List<? extends Task<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return super.invokeAny(tasks, timeout, unit);
    }

    @Override
    public void shutdown() {
        queue.shutDown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return new ArrayList<>(queue.drainForCaller());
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
        return remember(RemoteTask.of(task));
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return remember(RemoteTask.of(task, result));
    }

    private static <T> RemoteTask<T> remember(RemoteTask<T> made) {
        LAST_MADE.set(made);
        return made;
    }

    private <T extends @Nullable Object> CompletableFuture<T> start(RemoteTask<T> remote) {
        queue.add(remote);
        return remote;
    }

    private static <X extends Exception> void manage(Dispatcher dispatcher, Manager<X> manager) throws X {
        TaskQueue queue = dispatcher.queue;
        CompletableFuture<Optional<Throwable>> end = new CompletableFuture<>();
        ThreadGroup managers = new ThreadGroup("jmpi-manager");
        Thread.ofPlatform().group(managers).name("jmpi-manager").daemon().start(() -> {
            try {
                manager.run(new MpiExecutor(queue));
                queue.shutDown();
                end.complete(Optional.empty());
            } catch (Throwable e) {
                queue.drain().forEach(task -> task.cancel(false));
                end.complete(Optional.of(e));
            }
        });
        dispatcher.run(managers);
        if (end.join().orElse(null) instanceof Throwable failure) {
            MpiExecutor.<X>rethrow(failure);
        }
    }

    @SuppressWarnings("unchecked")
    private static <X extends Throwable> void rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
