package jmpi;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.RandomAccess;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import jmpi.internal.comm.RequestSets;
import jmpi.internal.comm.RequestState;
import jmpi.internal.runtime.RankRuntime;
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
    public static final int NONE = RequestSets.NONE;

    /** Among threads, a persistent request has a new one for each start. */
    RequestState state;

    /** What a receive's status counts. */
    final Type type;

    private final RankRuntime runtime;

    /** The last that was reported. */
    private Status status = Status.EMPTY;

    Request(RequestState state, Type type) {
        this.state = state;
        this.type = type;
        this.runtime = state.guard.runtime;
    }

    /** {@code MPI_Wait}: waits until the request is complete. Only a receive's status is not empty. */
    public final Status waitFor() {
        long effects = runtime.enter("wait");
        try {
            RequestState awaited = state;
            awaited.await();
            return report(awaited);
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.leave();
        }
    }

    /**
     * Waits for at most {@code timeout}. An empty result means that the request is still running. Like
     * {@link #waitFor()}, it throws if the rank that the request names has left.
     */
    public final Optional<Status> waitFor(Duration timeout) {
        long effects = runtime.enter(timeout.isZero() ? "test" : "wait");
        try {
            RequestState awaited = state;
            return awaited.await(Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)))
                    ? Optional.of(report(awaited))
                    : Optional.empty();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.leave();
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
        runtime.enter("toFuture");
        try {
            if (!runtime.allowsFutures) {
                throw state.guard.failed(
                        new MpiException(
                                MpiException.Reason.STATE,
                                "nothing would complete the future; ask Mpi.init for ThreadLevel.MULTIPLE, or set JMPI_PROGRESS_THREAD=1"));
            }
            RequestState awaited = state;
            return CompletableFuture.supplyAsync(
                    () -> awaitForFuture(awaited), awaited.isComplete() ? Runnable::run : Thread::startVirtualThread);
        } finally {
            runtime.leave();
        }
    }

    /**
     * {@code MPI_Cancel}: withdraws a receive that has not been matched, which completes it with a
     * {@linkplain Status#isCancelled cancelled} status. Any other request, or a receive that has its message, goes on.
     *
     * @return whether this call cancelled the request
     */
    public final boolean cancel() {
        long effects = runtime.enter("cancel");
        try {
            return state.cancel();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.leave();
        }
    }

    /**
     * {@code MPI_Request_free}: says that the program will not wait for the request. It goes on, and from here counts
     * as complete and reported; a send goes on after {@link Mpi#close}, so its buffer must then stay as it is.
     */
    public void release() {
        runtime.ifOpen(() -> state.free());
    }

    /**
     * {@code MPI_Waitall}: waits for all the requests and returns their statuses. If some fail, it throws the first
     * failure once all are complete, apart from those that can never be, as when their peer has exited.
     */
    public static List<Status> waitAll(Request... requests) {
        return waitAll(requests, List.of(), requests.length);
    }

    /** {@code MPI_Waitall}: as {@link #waitAll(Request...)}. */
    public static List<Status> waitAll(List<? extends Request> requests) {
        return requests instanceof RandomAccess ? waitAll(null, requests, requests.size()) : waitAll(toArray(requests));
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
                _ -> Stream.of(requests).allMatch(Request::testOrThrow)
                        ? Optional.of(waitAll(requests))
                        : Optional.empty());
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
        return among("waitAny", requests, NONE, true, states -> RequestSets.reportNext(states, 0));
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
                states -> wouldWait(requests, states)
                        ? OptionalInt.empty()
                        : OptionalInt.of(RequestSets.reportNext(states, 0)));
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
                states -> wouldWait(requests, states) ? Optional.empty() : Optional.of(RequestSets.reportAll(states)));
    }

    /** {@code MPI_Testsome}: as {@link #testSome(Request...)}. */
    public static Optional<int[]> testSome(List<? extends Request> requests) {
        return testSome(toArray(requests));
    }

    /** Takes an array or a list as it is, so that a loop of persistent requests makes no garbage. */
    private static List<Status> waitAll(Request @Nullable [] array, List<? extends Request> list, int count) {
        if (count == 0) {
            return List.of();
        }
        Request first = at(array, list, 0);

        long effects = first.runtime.enter("waitAll");
        try {
            for (int i = 0; i < count; i++) {
                requireNonNull(at(array, list, i), "request");
            }
            for (int i = 0; i < count; i++) {
                at(array, list, i).state.await();
            }
            List<Status> last = first instanceof PersistentRequest persistent ? persistent.lastStatuses : List.of();
            boolean isAsLast = last.size() == count;
            for (int i = 0; i < count; i++) {
                Request awaited = at(array, list, i);
                Status status = awaited.report(awaited.state);
                isAsLast = isAsLast && status.equals(last.get(i));
            }
            if (isAsLast) {
                return last;
            }
            Status[] statuses = new Status[count];
            for (int i = 0; i < count; i++) {
                statuses[i] = at(array, list, i).status;
            }
            List<Status> result = Collections.unmodifiableList(Arrays.asList(statuses));
            if (first instanceof PersistentRequest persistent) {
                persistent.lastStatuses = result;
            }
            return result;
        } catch (MpiException e) {
            throw finishFailedWait(array == null ? list : Arrays.asList(array), e, effects);
        } catch (Throwable e) {
            first.onThrow(e, effects);
            throw e;
        } finally {
            first.runtime.leave();
        }
    }

    /** Follows a failure in {@link #waitAll}: ends all the requests that can end, and returns the first failure. */
    private static MpiException finishFailedWait(List<? extends Request> requests, MpiException noticed, long effects) {
        Request blamed = requests.getFirst();
        MpiException first = null;
        try {
            for (Request request : requests) {
                MpiException failure = request.state.awaitIfReachable();
                try {
                    if (failure == null) {
                        request.report(request.state);
                    }
                } catch (MpiException e) {
                    failure = e;
                }
                if (first == null && failure != null) {
                    first = failure;
                    blamed = request;
                }
            }
        } catch (Throwable e) {
            blamed.onThrow(e, effects);
            throw e;
        }
        MpiException thrown = first == null ? noticed : first;
        blamed.onThrow(thrown, effects);
        return thrown;
    }

    private static Request at(Request @Nullable [] array, List<? extends Request> list, int index) {
        return array == null ? list.get(index) : array[index];
    }

    private static Request[] toArray(List<? extends Request> requests) {
        return requests.toArray(new Request[0]);
    }

    /** Waits for a request to report, or only advances transfers, and then looks at them all. */
    private static <T> T among(
            String call, Request[] requests, T ifNone, boolean waits, Function<RequestState[], T> look) {
        if (requests.length == 0) {
            return ifNone;
        }
        RankRuntime runtime = requests[0].runtime;
        long effects = runtime.enter(call);
        try {
            RequestState[] states = new RequestState[requests.length];
            for (int i = 0; i < states.length; i++) {
                states[i] = requests[i].state;
            }
            if (waits) {
                RequestSets.awaitUnreported(call, states);
            } else {
                runtime.progress.progressOnce();
            }
            return look.apply(states);
        } catch (Throwable e) {
            requests[0].state.guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.leave();
        }
    }

    /** Throws if that wait could never end. */
    private static boolean wouldWait(Request[] requests, RequestState[] states) {
        if (RequestSets.hasAnswer(states)) {
            return false;
        }
        RequestSets.checkFaults(states);
        int index = RequestSets.runningWithSolePeer(states);
        if (index != NONE) {
            requests[index].testOrThrow();
        }
        return true;
    }

    private boolean testOrThrow() {
        try {
            return state.test();
        } catch (MpiException e) {
            e.request = this;
            throw state.guard.failed(e);
        }
    }

    private Status report(RequestState complete) {
        complete.report();
        status = status.describes(complete) ? status : Status.of(complete, type);
        return status;
    }

    private Status awaitForFuture(RequestState awaited) {
        runtime.lock();
        long effects = runtime.progress.effects;
        try {
            awaited.awaitForFuture();
            return Status.of(awaited, type);
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            runtime.unlock();
        }
    }

    private void onThrow(Throwable thrown, long effects) {
        if (thrown instanceof MpiException failure) {
            failure.request = this;
        }
        state.guard.onThrow(thrown, effects);
    }
}
