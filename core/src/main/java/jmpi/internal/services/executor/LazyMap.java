package jmpi.internal.services.executor;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The results of a function on the workers, for inputs that are read only as results are taken. Inputs go in batches
 * whose length follows the time and the bytes of earlier ones, so that a tiny task does not pay for a message of its
 * own.
 */
public final class LazyMap<I, R> extends Spliterators.AbstractSpliterator<R> {
    private static final int BATCHES_PER_WORKER = 3;
    private static final int MAX_BATCH = 4096;
    private static final long BATCH_NS = 2_000_000;
    private static final long BATCH_BYTES = 256 << 10;

    /** A batch that takes far longer than planned stops, so that other workers can share its rest. */
    private static final long MAX_BATCH_NS = 25 * BATCH_NS;

    /** The program's function. */
    public interface Mapper<I, R> extends Serializable {
        R apply(I input) throws Exception;
    }

    private record Batch<I, R>(SharedHandle<Mapper<I, R>> function, Object packedInputs)
            implements Callable<Results>, Serializable {
        @Override
        @SuppressWarnings({"unchecked", "NullAway"})
        public Results call() {
            Mapper<I, R> mapper = function.get();
            Object[] inputs = BatchItems.unpack(packedInputs);
            Object[] values = new Object[inputs.length];
            long start = System.nanoTime();
            int done = 0;
            byte[] failure = null;
            try {
                do {
                    values[done] = BatchItems.snapshot(
                            mapper.apply((I) BatchItems.restore(inputs[done], function.onWorker.owner)));
                } while (++done < inputs.length && System.nanoTime() - start < MAX_BATCH_NS);
            } catch (Throwable e) {
                failure = TaskCodec.encodeFailure(e);
            }
            return new Results(BatchItems.pack(Arrays.copyOf(values, done)), System.nanoTime() - start, failure);
        }
    }

    /** @param failure what the input after the last of the values threw */
    @SuppressWarnings("ArrayRecordComponent")
    private record Results(Object packedValues, long nanos, byte @Nullable [] failure) implements Serializable {}

    private record Running(List<?> inputs, RemoteTask<Results> task) {}

    private final TaskQueue queue;
    private final SharedHandle<Mapper<I, R>> function;
    private final Iterator<? extends I> inputs;
    private final boolean isOrdered;
    private final ArrayDeque<Running> running = new ArrayDeque<>();
    private Iterator<?> ready = Collections.emptyIterator();
    private @Nullable Throwable failure;

    /** It is thrown after the results of the inputs before it. */
    private @Nullable RuntimeException inputFailure;

    private int batchLength = 1;
    private boolean takesInputs = true;

    public LazyMap(TaskQueue queue, Mapper<I, R> function, Iterator<? extends I> inputs, boolean isOrdered) {
        super(Long.MAX_VALUE, isOrdered ? Spliterator.ORDERED : 0);
        this.queue = queue;
        this.function = new SharedHandle<>(new SharedValue(queue, SharedValue.Use.VALUE, function));
        this.inputs = inputs;
        this.isOrdered = isOrdered;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"})
    public boolean tryAdvance(Consumer<? super R> action) {
        R next;
        try {
            while (!ready.hasNext()) {
                if (failure != null) {
                    throw new CompletionException(failure);
                }
                submitMore();
                if (running.isEmpty() && inputFailure != null) {
                    throw inputFailure;
                }
                if (running.isEmpty()) {
                    close();
                    return false;
                }
                take(isOrdered ? running.getFirst() : firstDone());
            }
            next = (R) BatchItems.restore(ready.next(), null);
        } catch (IOException e) {
            close();
            throw new CompletionException(e);
        } catch (Throwable e) {
            close();
            throw e;
        }
        action.accept(next);
        return true;
    }

    /** Cancels the batches that have not begun. */
    public void close() {
        takesInputs = false;
        running.forEach(batch -> batch.task.cancel(false));
        running.clear();
        function.close();
    }

    private void submitMore() {
        while (takesInputs && running.size() < BATCHES_PER_WORKER * queue.workers) {
            List<@Nullable Object> batch = new ArrayList<>(batchLength);
            try {
                while (batch.size() < batchLength && inputs.hasNext()) {
                    batch.add(BatchItems.snapshot(inputs.next()));
                }
            } catch (IOException e) {
                inputFailure = Rejections.ofCaptured(e);
            } catch (RuntimeException e) {
                inputFailure = e;
            }
            takesInputs = batch.size() == batchLength;
            if (!batch.isEmpty()) {
                running.addLast(submit(batch));
            }
        }
    }

    private Running submit(List<?> batch) {
        RemoteTask<Results> task = RemoteTask.of(new Batch<>(function, BatchItems.pack(batch.toArray())));
        task.isBatch = true;
        queue.add(task);
        return new Running(batch, task);
    }

    private Running firstDone() {
        var _ = CompletableFuture.anyOf(running.stream().map(Running::task).toArray(CompletableFuture<?>[]::new))
                .join();
        return running.stream().filter(batch -> batch.task.isDone()).findFirst().orElseThrow();
    }

    private void take(Running batch) {
        Results results = batch.task.join();
        running.removeIf(each -> each.task.equals(batch.task));
        @Nullable Object[] values = BatchItems.unpack(results.packedValues);
        ready = Arrays.asList(values).iterator();
        int done = values.length;
        if (results.failure != null) {
            failure = TaskCodec.decodeFailure(results.failure);
            return;
        }
        long fitting = Math.min(
                done * BATCH_NS / Math.max(1, results.nanos),
                done * BATCH_BYTES / Math.max(batch.task.taskBytes, batch.task.outcomeBytes));
        batchLength = Math.clamp(fitting, 1, Math.min(4 * batchLength, MAX_BATCH));
        List<Running> rest = new ArrayList<>();
        for (int from = done; from < batch.inputs.size(); from += batchLength) {
            rest.add(submit(batch.inputs.subList(from, Math.min(batch.inputs.size(), from + batchLength))));
        }
        rest.reversed().forEach(running::addFirst);
    }
}
