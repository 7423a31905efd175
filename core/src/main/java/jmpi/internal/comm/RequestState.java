package jmpi.internal.comm;

import static java.util.Objects.requireNonNull;

import jmpi.MpiException;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.p2p.Transfer;
import jmpi.internal.process.Ranks;
import jmpi.internal.progress.PendingOperation;
import jmpi.internal.runtime.CallGuard;
import jmpi.internal.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/** An {@code MPI_Request}: a running operation, and later its status or failure. Callers have entered the guard. */
public final class RequestState extends MessageStatus {
    /** Starts a persistent request whose arguments have been checked. */
    public interface Starter {
        /** Returns null for a receive from the null rank. */
        @Nullable
        PendingOperation start();
    }

    public final CallGuard guard;

    /** Whether a wait or test has told the program of its completion. */
    boolean reported;

    /** Null once the outcome has been taken from it. */
    @Nullable
    PendingOperation operation;

    private final RankRuntime runtime;
    private @Nullable MpiException failure;

    /** With no operation, the request is complete. */
    public RequestState(CallGuard guard, @Nullable PendingOperation operation) {
        this.guard = guard;
        this.runtime = guard.runtime;
        this.operation = operation;
    }

    /** Returns a persistent request that has not been started. */
    public static RequestState inactive(CallGuard guard) {
        RequestState request = new RequestState(guard, null);
        request.reported = true;
        return request;
    }

    /**
     * Returns the state of a persistent request's next start. That is this object, unless another thread may still hold
     * it.
     */
    public RequestState restart(@Nullable PendingOperation next) {
        RequestState request = runtime.isSingleThreaded() ? this : new RequestState(guard, null);
        request.operation = next;
        request.reported = false;
        request.failure = null;
        request.setEmpty(next == null ? Ranks.NULL_RANK : Ranks.ANY);
        return request;
    }

    static RequestState fromNullRank(CallGuard guard, @Nullable Transfer send) {
        RequestState request = new RequestState(guard, send);
        request.setEmpty(Ranks.NULL_RANK);
        return request;
    }

    public boolean isComplete() {
        return operation == null || operation.isDone();
    }

    public void await() {
        if (operation instanceof PendingOperation running) {
            CallEvent event = Trace.begin();
            runtime.progress.await(running);
            runtime.trace.endWait(event, "wait", running);
        }
    }

    /** Waits for as long as the request can complete, and returns why it cannot, or null. */
    public @Nullable MpiException awaitIfReachable() {
        try {
            // A wait asks only after a sleep, which would add up over many requests.
            if (operation instanceof PendingOperation running
                    && !running.isDone()
                    && running.peer() != runtime.rank
                    && !runtime.progress.isStopped()) {
                runtime.progress.checkReachable(running.pending());
            }
            await();
            return null;
        } catch (MpiException unreachable) {
            return unreachable;
        }
    }

    /** Tells whether the request completed in time. */
    public boolean await(long timeoutNs) {
        if (operation instanceof PendingOperation running && !running.isDone()) {
            runtime.progress.await(running, timeoutNs);
        }
        return isComplete();
    }

    /** Waits on a thread of jmpi's own, which holds the lock, and takes the outcome. */
    public void awaitForFuture() {
        if (operation instanceof PendingOperation running && !running.isDone()) {
            awaitInBackground(running);
        }
        runtime.progress.effects++;
        takeOutcome();
    }

    /** As {@link #isComplete}, but throws now and then if the request can never complete. */
    public boolean test() {
        if (operation instanceof PendingOperation running && !running.isDone()) {
            runtime.progress.checkReachablePeriodically(running);
        }
        return isComplete();
    }

    /** As {@link #takeOutcome}, after which the "any" and "some" calls skip the request. */
    public void report() {
        runtime.progress.effects++;
        reported = true;
        takeOutcome();
    }

    /** Fills in the status of a complete request, or throws its failure. */
    public void takeOutcome() {
        PendingOperation done = operation;
        operation = null;
        try {
            if (done instanceof Transfer receive && !receive.isSend()) {
                setFrom(receive);
            } else if (done != null) {
                done.throwIfFailed();
                if (done.statusBytes() >= 0) {
                    source = done.statusSource();
                    tag = done.statusTag();
                    bytes = done.statusBytes();
                }
            }
        } catch (MpiException e) {
            failure = e;
        }
        if (done != null && runtime.isSingleThreaded()) {
            if (done instanceof Transfer transfer) {
                runtime.engine.recycle(transfer);
            } else {
                done.recycle();
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    public boolean cancel() {
        return operation instanceof Transfer transfer && runtime.engine.cancel(transfer);
    }

    /** Lets the operation go on with nobody waiting for it. */
    public void free() {
        if (operation instanceof PendingOperation running && running.outgoing() instanceof PendingOperation send) {
            runtime.detachedSends.adopt(send, () -> {});
        }
        operation = null;
        reported = true;
    }

    /** Returns the operation of a request that has just been made. */
    public PendingOperation operation() {
        return requireNonNull(operation);
    }

    /** Runs an action in a later turn of progress, once a request that has just been made is complete. */
    public void whenDone(Runnable action) {
        runtime.progress.whenDone(requireNonNull(operation), action);
    }

    private void awaitInBackground(PendingOperation running) {
        try {
            if (runtime.isClosed()) {
                throw new MpiException(MpiException.Reason.STATE, "Mpi is closed");
            }
            if (running.peer() == runtime.rank || running.peer() == Ranks.ANY) {
                // The program can still send to itself, and a wait with a limit is never given up as unreachable.
                runtime.progress.await(running, Long.MAX_VALUE - 1);
            }
            runtime.progress.await(running);
        } catch (MpiException e) {
            if (!running.isDone()) {
                throw e;
            }
        }
    }
}
