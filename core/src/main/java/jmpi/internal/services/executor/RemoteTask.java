package jmpi.internal.services.executor;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/** A task as it was when submitted, and its future. */
public final class RemoteTask<T extends @Nullable Object> extends CompletableFuture<T> implements RunnableFuture<T> {
    /** Null once the future is done, in whatever way. */
    private volatile byte @Nullable [] bytes;

    /** How many workers have died with it. */
    int deaths;

    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

    final Set<SharedValue> shared;

    /** The length of the encoded task, and that of its outcome once there is one. */
    final int taskBytes;

    volatile int outcomeBytes;

    /** Whether jmpi made it, so that no program could run it or would wait for it. */
    boolean isBatch;

    private RemoteTask(Object given, Callable<T> task) {
        Rejections.check(requireNonNull(given, "task"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            shared = TaskCodec.encode(task, out);
        } catch (IOException e) {
            throw Rejections.ofCaptured(e);
        }
        bytes = out.toByteArray();
        taskBytes = out.size();
        var _ = whenComplete((_, _) -> bytes = null);
    }

    /** Throws a {@link RejectedExecutionException} if the task cannot be serialised. */
    public static <T extends @Nullable Object> RemoteTask<T> of(Callable<T> task) {
        return new RemoteTask<>(task, task);
    }

    /** The result travels with the task, so that it shows what the task does to it. */
    public static <T extends @Nullable Object> RemoteTask<T> of(Runnable task, T result) {
        return new RemoteTask<>(task, (Callable<T> & Serializable) () -> {
            task.run();
            return result;
        });
    }

    /** Runs it in this JVM. */
    @Override
    public void run() {
        if (!isDone() && bytes instanceof byte[] task) {
            SharedValues copies = new SharedValues();
            shared.forEach(copies::addIfAbsent);
            finish(TaskCodec.run(task, copies));
        }
    }

    byte @Nullable [] bytes() {
        return bytes;
    }

    @SuppressWarnings("unchecked")
    void finish(byte[] encodedOutcome) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            outcomeBytes = encodedOutcome.length;
            Object outcome = TaskCodec.decode(new ByteArrayInputStream(encodedOutcome), null);
            var _ = outcome instanceof TaskCodec.Failure failure
                    ? completeExceptionally(new CompletionException(failure.thrown()))
                    : complete((T) outcome);
        } catch (Throwable e) {
            completeExceptionally(e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
