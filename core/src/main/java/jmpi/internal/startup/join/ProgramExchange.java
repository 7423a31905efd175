package jmpi.internal.startup.join;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The function that a program gives to {@code Mpi.join}, with a deadline for each call. */
public final class ProgramExchange implements Exchange {
    /** How long a rank that has failed waits for the others to hear of it. They may have made their last call. */
    private static final Duration NOTICE_TIMEOUT = Duration.ofSeconds(5);

    /** As {@code Mpi.AllGather}. */
    public interface AllGather {
        String[] allGather(String text) throws Exception;
    }

    private final AllGather function;
    private final Duration timeout;

    public ProgramExchange(AllGather function, Duration timeout) {
        this.function = function;
        this.timeout = timeout;
    }

    /** Calls the function on the caller's thread, whose state it may need. A timer interrupts it at the deadline. */
    @Override
    public String[] allGather(String text) throws IOException {
        FutureTask<String[]> call = callWith(text);
        start(() -> awaitOrInterrupt(call, timeout));
        call.run();
        if (call.isCancelled()) {
            // Clear the interrupt that cancelling the call has set.
            var _ = Thread.interrupted();
            throw new Deadline(timeout).expired("allGather still waits for a rank that has failed or has not come");
        }
        if (call.state() == Future.State.SUCCESS) {
            return call.resultNow();
        }
        Throwable failure = call.exceptionNow();
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        throw new IOException("allGather threw " + failure, failure);
    }

    /** Calls the function on another thread, because the other ranks may never answer and it may ignore interrupts. */
    @Override
    public void announceFailure(String text) {
        FutureTask<String[]> call = callWith(text);
        start(call);
        boolean wasInterrupted = Thread.interrupted();
        awaitOrInterrupt(call, timeout.compareTo(NOTICE_TIMEOUT) < 0 ? timeout : NOTICE_TIMEOUT);
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private FutureTask<String[]> callWith(String text) {
        return new FutureTask<>(() -> requireNonNull(function.allGather(text), "its result"));
    }

    private static void awaitOrInterrupt(Future<String[]> call, Duration limit) {
        try {
            var _ = call.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | CancellationException | TimeoutException e) {
            // The call itself holds the outcome.
        }
        call.cancel(true);
    }

    private static void start(Runnable task) {
        Thread.ofPlatform().name("jmpi-join").daemon().start(task);
    }
}
