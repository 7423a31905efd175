package jmpi.internal.executor;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;

/** A task as it was when submitted, and its future. */
public final class RemoteTask<T> extends CompletableFuture<T> implements RunnableFuture<T> {
    final byte[] bytes;

    /** How many workers have died with it. */
    int deaths;

    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

    /** @throws RejectedExecutionException if the task cannot be serialised */
    public RemoteTask(Callable<T> task) {
        try {
            bytes = TaskCodec.encode(requireNonNull(task, "task"));
        } catch (IOException e) {
            throw new RejectedExecutionException(
                    "a task and all that it captures must be serialisable; for a lambda, use the type MpiExecutor.Task ("
                            + e + ")",
                    e);
        }
    }

    public static <T> RemoteTask<T> of(Runnable task, T result) {
        requireNonNull(task, "task");
        return new RemoteTask<>((Callable<T> & Serializable) () -> {
            task.run();
            return result;
        });
    }

    /** Runs it in this JVM. */
    @Override
    public void run() {
        if (!isDone()) {
            finish(TaskCodec.run(bytes));
        }
    }

    @SuppressWarnings("unchecked")
    void finish(byte[] encodedOutcome) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            TaskCodec.Outcome outcome = (TaskCodec.Outcome) TaskCodec.decode(encodedOutcome);
            var _ = outcome.failure() instanceof Throwable failure
                    ? completeExceptionally(new CompletionException(failure))
                    : complete((T) outcome.value());
        } catch (Throwable e) {
            completeExceptionally(e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
