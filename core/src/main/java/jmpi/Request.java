package jmpi;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.engine.trace.CallEvent;
import jmpi.internal.engine.trace.Trace;
import jmpi.internal.startup.runtime.CallGate;
import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/**
 * A call that has started. Its buffer must be left alone until it is complete; it is kept alive even if the program
 * drops every reference. Transfers advance while the rank is inside any jmpi call, or all the time with
 * {@code JMPI_PROGRESS_THREAD=1}.
 *
 * <p>A complete request stays complete: waiting again gives the same status, or throws the same exception. The "any"
 * and "some" calls report each request once, and skip those that any call has already reported.
 */
public sealed class Request permits PersistentRequest, ValueRequest {
    /** The index that {@link #waitAny} and {@link #testAny} give when every request has been reported. */
    public static final int NONE = -1;

    private static final int MAX_REMEMBERED = 1024;

    final CallGuard guard;

    /** Null once the outcome has been taken from it. */
    @Nullable
    PendingOperation operation;

    /** Whether a wait or test has told the program of its completion. */
    boolean isReported;

    /** What a receive's status counts. */
    private final Type type;

    /** A {@link Status} or an {@link MpiException}, once an operation is gone. */
    private @Nullable Object outcome;

    /** Until it is given an operation, the request is complete. */
    Request(CallGuard guard, Type type) {
        this.guard = guard;
        this.type = type;
    }

    Request(CallGuard guard, @Nullable PendingOperation operation, Type type) {
        this(guard, type);
        this.operation = operation;
    }

    /** {@code MPI_Wait}: waits until the request is complete. Only a receive's status is not empty. */
    public final Status waitFor() {
        RankRuntime runtime = guard.runtime;
        long effects = runtime.gate.enter("wait");
        try {
            return await(outcome instanceof Status last ? last : null);
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    /**
     * Waits for at most {@code timeout}. An empty result means that the request is still running. Like
     * {@link #waitFor()}, it throws if the rank that the request names has left.
     */
    public final Optional<Status> waitFor(Duration timeout) {
        RankRuntime runtime = guard.runtime;
        long effects = runtime.gate.enter(timeout.isZero() ? "test" : "wait");
        try {
            PendingOperation awaited = operation;
            if (awaited != null && !awaited.isDone()) {
                runtime.progress.await(
                        awaited, timeout.isZero() ? 0 : Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
            }
            return awaited == null || awaited.isDone() ? Optional.of(report(awaited)) : Optional.empty();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    /** {@code MPI_Test}: advances transfers without waiting, and returns the status if the request is complete. */
    public final Optional<Status> test() {
        return waitFor(Duration.ZERO);
    }

    /**
     * Returns a future of the request's status or failure. It completes on a virtual thread, whose dependent actions
     * may call jmpi if the thread level lets them. Cancelling it does not cancel the request, and it reports nothing to
     * the "any" and "some" calls.
     *
     * <p>It needs {@link ThreadLevel#MULTIPLE} or {@code JMPI_PROGRESS_THREAD=1}.
     */
    public final CompletableFuture<Status> toFuture() {
        RankRuntime runtime = guard.runtime;
        runtime.gate.enter("toFuture");
        try {
            if (!runtime.gate.allowsFutures) {
                throw guard.failed(
                        new MpiException(
                                MpiException.Reason.STATE,
                                "nothing would complete the future; ask Mpi.init for ThreadLevel.MULTIPLE, or set JMPI_PROGRESS_THREAD=1"));
            }
            PendingOperation awaited = operation;
            return CompletableFuture.supplyAsync(
                    () -> awaitForFuture(awaited), isComplete() ? Runnable::run : Thread::startVirtualThread);
        } finally {
            runtime.gate.leave();
        }
    }

    /**
     * {@code MPI_Cancel}: withdraws a receive that has not been matched, which completes it with a
     * {@linkplain Status#isCancelled cancelled} status. Any other request, or a receive that has its message, goes on.
     *
     * @return whether this call cancelled the request
     */
    public final boolean cancel() {
        RankRuntime runtime = guard.runtime;
        long effects = runtime.gate.enter("cancel");
        try {
            return operation instanceof Transfer transfer && runtime.engine.cancel(transfer);
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    /**
     * {@code MPI_Request_free}: says that the program will not wait for the request. It goes on, and from here counts
     * as complete and reported; a send goes on after {@link Mpi#close}, so its buffer must then stay as it is.
     */
    public void release() {
        guard.gate.ifOpen(() -> {
            if (operation instanceof PendingOperation running && running.outgoing() instanceof PendingOperation send) {
                guard.runtime.detachedSends.adopt(send, () -> {});
            }
            outcome = operation == null ? outcome : null;
            operation = null;
            isReported = true;
        });
    }

    /**
     * {@code MPI_Waitall}: waits for all the requests and returns their statuses. If some fail, it throws the first
     * failure once all are complete, apart from those that can never be, as when their peer has exited.
     */
    @SuppressWarnings("ReferenceEquality")
    public static List<Status> waitAll(Request... requests) {
        if (requests.length == 0) {
            return StatusList.EMPTY;
        }
        Request first = requests[0];
        CallGate gate = first.guard.gate;
        long effects = gate.enter("waitAll");
        try {
            for (Request request : requests) {
                if (request == null) {
                    throw new NullPointerException("request");
                }
            }
            // A loop gets the same list again, and so makes no garbage.
            Object last =
                    first instanceof PersistentRequest persistent ? persistent.lastStatuses : first.guard.lastStatuses;
            Status[] known = last instanceof StatusList list ? list.statuses : StatusList.EMPTY.statuses;
            Status[] statuses = known.length == requests.length ? known : new Status[requests.length];
            for (int i = 0; i < requests.length; i++) {
                Status status = requests[i].await(statuses[i]);
                if (status != statuses[i]) {
                    statuses = statuses == known ? statuses.clone() : statuses;
                    statuses[i] = status;
                }
            }
            return statuses == known && last instanceof StatusList same
                    ? same
                    : first.remember(new StatusList(statuses));
        } catch (MpiException e) {
            throw failAll(requests, e, effects);
        } catch (Throwable e) {
            first.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    /** {@code MPI_Waitall}: as {@link #waitAll(Request...)}. */
    public static List<Status> waitAll(List<? extends Request> requests) {
        return waitAll(
                !requests.isEmpty() && requests.getFirst() instanceof PersistentRequest first
                        ? first.asArray(requests)
                        : toArray(requests));
    }

    /**
     * {@code MPI_Testall}: advances transfers without waiting, and returns the statuses if all the requests are
     * complete.
     */
    public static Optional<List<Status>> testAll(Request... requests) {
        return among(
                "testAll",
                requests,
                Optional.of(List.of()),
                false,
                _ -> areAllComplete(requests) ? Optional.of(waitAll(requests)) : Optional.empty());
    }

    /** {@code MPI_Testall}: as {@link #testAll(Request...)}. */
    public static Optional<List<Status>> testAll(List<? extends Request> requests) {
        return testAll(toArray(requests));
    }

    /**
     * {@code MPI_Waitany}: waits for one request that has not been reported, and returns its index, or {@link #NONE} if
     * all have been. Its {@link #waitFor()} then gives its status, or throws its failure, at once.
     */
    public static int waitAny(Request... requests) {
        return among("waitAny", requests, NONE, true, all -> RequestSets.reportNext(all, 0));
    }

    /** {@code MPI_Waitany}: as {@link #waitAny(Request...)}. */
    public static int waitAny(List<? extends Request> requests) {
        return waitAny(toArray(requests));
    }

    /** {@code MPI_Testany}: gives what {@link #waitAny(Request...)} would return, or nothing if that would wait. */
    public static OptionalInt testAny(Request... requests) {
        return among(
                "testAny",
                requests,
                OptionalInt.of(NONE),
                false,
                all -> RequestSets.wouldWait(all)
                        ? OptionalInt.empty()
                        : OptionalInt.of(RequestSets.reportNext(all, 0)));
    }

    /** {@code MPI_Testany}: as {@link #testAny(Request...)}. */
    public static OptionalInt testAny(List<? extends Request> requests) {
        return testAny(toArray(requests));
    }

    /**
     * {@code MPI_Waitsome}: as {@link #waitAny(Request...)}, but returns the indices of all newly complete requests:
     * none if all have been reported.
     */
    public static int[] waitSome(Request... requests) {
        return among(
                "waitSome", requests, new int[0], true, _ -> testSome(requests).orElseThrow());
    }

    /** {@code MPI_Waitsome}: as {@link #waitSome(Request...)}. */
    public static int[] waitSome(List<? extends Request> requests) {
        return waitSome(toArray(requests));
    }

    /** {@code MPI_Testsome}: gives what {@link #waitSome(Request...)} would return, or nothing if that would wait. */
    public static Optional<int[]> testSome(Request... requests) {
        return among(
                "testSome",
                requests,
                Optional.of(new int[0]),
                false,
                all -> RequestSets.wouldWait(all) ? Optional.empty() : Optional.of(RequestSets.reportAll(all)));
    }

    /** {@code MPI_Testsome}: as {@link #testSome(Request...)}. */
    public static Optional<int[]> testSome(List<? extends Request> requests) {
        return testSome(toArray(requests));
    }

    final boolean isComplete() {
        return operation == null || operation.isDone();
    }

    /**
     * Waits and reports. The caller has entered the guard.
     *
     * @param likely a status that is returned if it is the right one
     */
    final Status await(@Nullable Status likely) {
        PendingOperation awaited = operation;
        if (awaited == null && outcome == null) {
            isReported = true;
            return Status.EMPTY;
        }
        RankRuntime runtime = guard.runtime;
        if (!(awaited instanceof Transfer transfer) || guard.gate.usualCaller.thread == null) {
            return awaitGenerally(awaited);
        }
        runtime.progress.await(transfer);
        if (transfer.failure != null || transfer.partner != null || transfer.cancelled || transfer.isSend) {
            return report(transfer);
        }
        runtime.engine.effects++;
        Status status = Status.of(transfer, type, likely);
        outcome = status;
        operation = null;
        isReported = true;
        runtime.engine.transfers.recycle(transfer);
        return status;
    }

    StatusList remember(StatusList statuses) {
        guard.lastStatuses = statuses.size() <= MAX_REMEMBERED ? statuses : null;
        return statuses;
    }

    /** Throws at once what a wait would throw after its first sleep, which would add up over many requests. */
    final void checkReachable() {
        ProgressEngine progress = guard.runtime.progress;
        if (operation instanceof PendingOperation running
                && !running.isDone()
                && running.peer() != guard.runtime.rank
                && !progress.engine.isStopped()) {
            progress.checkReachable(running.pending());
        }
    }

    final boolean testOrThrow() {
        try {
            return operation == null || guard.runtime.progress.test(operation);
        } catch (MpiException e) {
            e.request = this;
            throw guard.failed(e);
        }
    }

    private Status awaitGenerally(@Nullable PendingOperation awaited) {
        if (awaited != null) {
            CallEvent event = Trace.begin();
            guard.runtime.progress.await(awaited);
            guard.runtime.trace.endWait(event, "wait", awaited);
        }
        return report(awaited);
    }

    private static MpiException failAll(Request[] requests, MpiException noticed, long effects) {
        MpiException failure;
        try {
            failure = RequestSets.finishFailedWait(requests, noticed);
        } catch (Throwable e) {
            requests[0].onThrow(e, effects);
            throw e;
        }
        failure.request().orElse(requests[0]).onThrow(failure, effects);
        return failure;
    }

    private static boolean areAllComplete(Request[] requests) {
        for (Request request : requests) {
            if (!request.testOrThrow()) {
                return false;
            }
        }
        return true;
    }

    private static Request[] toArray(List<? extends Request> requests) {
        return requests.toArray(new Request[requests.size()]);
    }

    /** Waits for a request to report, or only advances transfers, and then looks at them all. */
    private static <T> T among(String call, Request[] requests, T ifNone, boolean waits, Function<Request[], T> look) {
        if (requests.length == 0) {
            return ifNone;
        }
        RankRuntime runtime = requests[0].guard.runtime;
        long effects = runtime.gate.enter(call);
        try {
            if (waits) {
                RequestSets.awaitUnreported(call, requests);
            } else {
                runtime.progress.progressOnce();
            }
            return look.apply(requests);
        } catch (Throwable e) {
            requests[0].guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    /**
     * Returns the status of an operation that is done, or throws its failure. Among threads, another may have reported
     * it meanwhile, and even have started the request again.
     */
    @SuppressWarnings("ReferenceEquality")
    private Status report(@Nullable PendingOperation done) {
        RankRuntime runtime = guard.runtime;
        runtime.engine.effects++;
        Object result = outcomeOf(done);
        if (operation == done || operation == null) {
            isReported = true;
            outcome = result;
            operation = null;
        }
        if (done instanceof Transfer transfer && runtime.gate.isSingleThreaded) {
            runtime.engine.recycle(transfer);
        } else if (done != null && runtime.gate.isSingleThreaded) {
            done.recycle();
        }
        if (result instanceof Status status) {
            return status;
        }
        throw (MpiException) result;
    }

    private Object outcomeOf(@Nullable PendingOperation done) {
        if (done == null) {
            return outcome == null ? Status.EMPTY : outcome;
        }
        try {
            done.throwIfFailed();
        } catch (MpiException e) {
            return e;
        }
        if (done instanceof Transfer transfer) {
            return Status.of(transfer, type, outcome instanceof Status last ? last : null);
        }
        return done.statusBytes() < 0
                ? Status.EMPTY
                : Status.of(done.statusSource(), done.statusTag(), type, done.statusBytes());
    }

    /** Runs on a thread of jmpi's own, and reports nothing. */
    private Status awaitForFuture(@Nullable PendingOperation awaited) {
        RankRuntime runtime = guard.runtime;
        runtime.gate.lock();
        long effects = runtime.engine.effects;
        try {
            if (awaited != null && !awaited.isDone()) {
                awaitInBackground(awaited);
            }
            Object result = outcomeOf(awaited);
            if (result instanceof MpiException failure) {
                throw failure;
            }
            return (Status) result;
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.unlock();
        }
    }

    private void awaitInBackground(PendingOperation running) {
        RankRuntime runtime = guard.runtime;
        try {
            if (runtime.gate.isClosed()) {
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

    private void onThrow(Throwable thrown, long effects) {
        if (thrown instanceof MpiException failure) {
            failure.request = this;
        }
        guard.onThrow(thrown, effects);
    }
}
