package jmpi;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.p2p.Activity;
import jmpi.internal.p2p.Awaited;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Transfer;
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
    /** What {@link #waitAny} and {@link #testAny} return when they have nothing to report. */
    public static final int NONE = -1;

    final Gate gate;
    boolean reported;

    private final Session session;
    private final Type type;

    /** Null once the outcome has been taken from it. */
    private @Nullable Activity activity;

    private Status status;
    private @Nullable MpiException failure;

    /** @param type what a receive's status counts */
    Request(Gate gate, Activity activity, Type type) {
        this(gate, activity, type, Status.EMPTY);
    }

    Request(Gate gate, Status outcome) {
        this(gate, null, Type.BYTE, outcome);
    }

    /** Makes a request with the status to give unless the activity is a receive. */
    Request(Gate gate, @Nullable Activity activity, Type type, Status status) {
        this.gate = gate;
        this.session = gate.session;
        this.activity = activity;
        this.type = type;
        this.status = status;
    }

    /** Waits until the request is complete. Only a receive's status is not empty. */
    public final Status waitFor() {
        long effects = session.enter();
        try {
            Request current = current();
            current.await();
            return current.report();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /**
     * Waits for at most {@code timeout}. An empty result means that the request is still running. Like
     * {@link #waitFor()}, it throws if the rank that the request names has left.
     */
    public final Optional<Status> waitFor(Duration timeout) {
        long effects = session.enter();
        try {
            Request current = current();
            if (!current.isComplete()) {
                session.engine.await(
                        requireNonNull(current.activity), Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
            }
            return current.isComplete() ? Optional.of(current.report()) : Optional.empty();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** Advances transfers without waiting, and returns the status if the request is complete. */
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
        session.enter();
        try {
            if (!session.allowsFutures) {
                throw gate.failed(
                        new MpiException(
                                MpiException.Reason.STATE,
                                "nothing would complete the future; ask Mpi.init for ThreadLevel.MULTIPLE, or set JMPI_PROGRESS_THREAD=1"));
            }
            Request current = current();
            if (current.isComplete()) {
                return CompletableFuture.supplyAsync(current::outcome, Runnable::run);
            }
            return CompletableFuture.supplyAsync(() -> current.awaitForFuture(), Thread::startVirtualThread);
        } finally {
            session.leave();
        }
    }

    /**
     * Withdraws a receive that has not been matched, which completes it with a {@linkplain Status#isCancelled
     * cancelled} status. Any other request, or a receive that has its message, goes on.
     *
     * @return whether this call cancelled the request
     */
    public final boolean cancel() {
        long effects = session.enter();
        try {
            return current().activity instanceof Transfer transfer && session.engine.cancel(transfer);
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /**
     * Says that the program will not wait for the request. It goes on, and from here counts as complete and reported; a
     * send goes on after {@link Mpi#close}, so its buffer must then stay as it is.
     */
    public void release() {
        session.ifOpen(() -> {
            Request current = current();
            if (current.activity instanceof Activity running && running.outgoing() instanceof Activity send) {
                session.unattended.adopt(send, () -> {});
            }
            current.activity = null;
            current.reported = true;
        });
    }

    /**
     * Waits for all the requests and returns their statuses. If some fail, it throws the first failure once all are
     * complete.
     */
    public static List<Status> waitAll(Request... requests) {
        if (requests.length == 0) {
            return List.of();
        }
        Session session = requests[0].session;
        long effects = session.enter();
        Request awaited = requests[0];
        try {
            for (Request request : requests) {
                awaited = requireNonNull(request, "request");
                request.current().await();
            }
            Status[] statuses = new Status[requests.length];
            for (int i = 0; i < requests.length; i++) {
                awaited = requests[i];
                statuses[i] = requests[i].current().report();
            }
            return Collections.unmodifiableList(Arrays.asList(statuses));
        } catch (Throwable e) {
            awaited.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** As {@link #waitAll(Request...)}. */
    public static List<Status> waitAll(List<? extends Request> requests) {
        return waitAll(toArray(requests));
    }

    /** Advances transfers without waiting, and returns the statuses if all the requests are complete. */
    public static Optional<List<Status>> testAll(Request... requests) {
        return among(
                requests,
                Optional.of(List.of()),
                false,
                all -> Stream.of(all).allMatch(Request::isCompleteUnlessHopeless)
                        ? Optional.of(waitAll(all))
                        : Optional.empty());
    }

    /** As {@link #testAll(Request...)}. */
    public static Optional<List<Status>> testAll(List<? extends Request> requests) {
        return testAll(toArray(requests));
    }

    /**
     * Waits for one request that has not been reported, and returns its index, or {@link #NONE} if all have been. Its
     * {@link #waitFor()} then gives its status, or throws its failure, at once.
     */
    public static int waitAny(Request... requests) {
        CallEvent event = Trace.begin();
        int index = among(requests, NONE, true, all -> reportNext(all, 0));
        Trace.end(event, "waitAny");
        return index;
    }

    /** As {@link #waitAny(Request...)}. */
    public static int waitAny(List<? extends Request> requests) {
        return waitAny(toArray(requests));
    }

    /** As {@link #waitAny(Request...)}, but returns {@link #NONE} instead of waiting. */
    public static int testAny(Request... requests) {
        return among(requests, NONE, false, all -> {
            int index = reportNext(all, 0);
            checkAnyCanComplete(all, index == NONE);
            return index;
        });
    }

    /** As {@link #testAny(Request...)}. */
    public static int testAny(List<? extends Request> requests) {
        return testAny(toArray(requests));
    }

    /**
     * As {@link #waitAny(Request...)}, but returns the indices of all newly complete requests: none if all have been
     * reported.
     */
    public static int[] waitSome(Request... requests) {
        CallEvent event = Trace.begin();
        int[] indices = among(requests, new int[0], true, Request::testSome);
        Trace.end(event, "waitSome");
        return indices;
    }

    /** As {@link #waitSome(Request...)}. */
    public static int[] waitSome(List<? extends Request> requests) {
        return waitSome(toArray(requests));
    }

    /** As {@link #waitSome(Request...)}, but returns no indices instead of waiting. */
    public static int[] testSome(Request... requests) {
        return among(requests, new int[0], false, all -> {
            int[] indices = reportAll(all);
            checkAnyCanComplete(all, indices.length == 0);
            return indices;
        });
    }

    /** As {@link #testSome(Request...)}. */
    public static int[] testSome(List<? extends Request> requests) {
        return testSome(toArray(requests));
    }

    /** Returns the request that stands for this one's present operation. */
    Request current() {
        return this;
    }

    /** Runs an action in a later turn of progress, once a request that has just been made is complete. */
    final void whenDone(Runnable action) {
        session.engine.whenDone(requireNonNull(activity), action);
    }

    final boolean isComplete() {
        return activity == null || activity.isDone();
    }

    private static Request[] toArray(List<? extends Request> requests) {
        return requests.toArray(new Request[0]);
    }

    /** Waits for a request to report, or only advances transfers, and then looks at them all. */
    private static <T> T among(Request[] requests, T ifNone, boolean waits, Function<Request[], T> look) {
        if (requests.length == 0) {
            return ifNone;
        }
        Session session = requests[0].session;
        long effects = session.enter();
        try {
            if (waits) {
                awaitUnreported(requests);
            } else {
                session.engine.glance();
            }
            return look.apply(requests);
        } catch (Throwable e) {
            requests[0].gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** Is reported as one of the requests, though a rank outside its communicator may end the wait. */
    private record AnyRank(long context, long envelope, boolean isSend) implements Awaited {
        AnyRank(Awaited example) {
            this(example.context(), example.envelope(), example.isSend());
        }
    }

    private static void awaitUnreported(Request[] requests) {
        AnyRank acrossCommunicators = null;
        for (int idle = 0; ; ) {
            Activity awaited = null;
            int peer = Engine.ANY;
            boolean sharesCandidates = true;
            for (Request any : requests) {
                Request request = any.current();
                if (!request.reported && request.isComplete()) {
                    return;
                }
                Activity running = request.activity;
                if (running != null && !running.isDone()) {
                    peer = awaited == null || peer == running.peer() ? running.peer() : Engine.ANY;
                    sharesCandidates &= awaited == null || awaited.context() == running.context();
                    awaited = running;
                }
            }
            if (awaited == null) {
                return;
            }
            if (!sharesCandidates && acrossCommunicators == null) {
                acrossCommunicators = new AnyRank(awaited.pending());
            }
            idle = requests[0].session.engine.progressOrPause(
                    idle, peer, acrossCommunicators == null ? awaited.pending() : acrossCommunicators);
        }
    }

    private static int[] reportAll(Request[] requests) {
        IntStream.Builder indices = IntStream.builder();
        for (int i = reportNext(requests, 0); i != NONE; i = reportNext(requests, i + 1)) {
            indices.add(i);
        }
        return indices.build().toArray();
    }

    private static int reportNext(Request[] requests, int from) {
        for (int i = from; i < requests.length; i++) {
            Request request = requests[i].current();
            if (!request.reported && request.isComplete()) {
                request.session.engine.effects++;
                request.reported = true;
                return i;
            }
        }
        return NONE;
    }

    /**
     * A loop of tests must not go on for ever where a wait would throw. Like the wait, it needs only one to complete.
     */
    private static void checkAnyCanComplete(Request[] requests, boolean noneHas) {
        Request hopeless = null;
        for (int i = 0; noneHas && i < requests.length; i++) {
            if (requests[i].current().activity instanceof Activity running && !running.isDone()) {
                if (hopeless != null
                        && running.peer()
                                != requireNonNull(hopeless.current().activity).peer()) {
                    return;
                }
                hopeless = requests[i];
            }
        }
        if (hopeless != null) {
            hopeless.isCompleteUnlessHopeless();
        }
    }

    private boolean isCompleteUnlessHopeless() {
        try {
            if (current().activity instanceof Activity running && !running.isDone()) {
                session.engine.checkNowAndThen(running);
            }
            return current().isComplete();
        } catch (MpiException e) {
            e.request = this;
            throw gate.failed(e);
        }
    }

    private void onThrow(Throwable thrown, long effects) {
        if (thrown instanceof MpiException failure) {
            failure.request = this;
        }
        gate.onThrow(thrown, effects);
    }

    private void await() {
        if (activity instanceof Activity running) {
            CallEvent event = Trace.begin();
            session.engine.await(running);
            Trace.end(
                    event,
                    "wait",
                    null,
                    running.peer(),
                    running instanceof Transfer transfer ? transfer.tag() : Engine.ANY,
                    0);
        }
    }

    private Status awaitForFuture() {
        session.lock();
        long effects = session.engine.effects;
        try {
            if (activity instanceof Activity running && !running.isDone()) {
                awaitAside(running);
            }
            session.engine.effects++;
            return outcome();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    private void awaitAside(Activity running) {
        try {
            if (session.isClosed()) {
                throw new MpiException(MpiException.Reason.STATE, "Mpi is closed");
            }
            if (running.peer() == session.rank || running.peer() == Engine.ANY) {
                // The program can still send to itself, and a wait with a limit is never given up as hopeless.
                session.engine.await(running, Long.MAX_VALUE - 1);
            }
            session.engine.await(running);
        } catch (MpiException e) {
            if (!running.isDone()) {
                throw e;
            }
        }
    }

    private Status report() {
        session.engine.effects++;
        reported = true;
        return outcome();
    }

    private Status outcome() {
        Activity done = activity;
        activity = null;
        try {
            if (done instanceof Transfer receive && !receive.isSend()) {
                status = Status.of(receive, type);
            } else if (done != null) {
                done.throwIfFailed();
            }
        } catch (MpiException e) {
            e.request = this;
            failure = e;
        }
        if (done instanceof Transfer transfer) {
            session.recycleFromRequest(transfer);
        }
        if (failure != null) {
            throw gate.failed(failure);
        }
        return status;
    }
}
