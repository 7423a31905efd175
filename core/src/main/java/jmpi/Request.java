package jmpi;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * A send or receive that has started. Its buffer must be left alone until it is complete; it is kept alive even if the
 * program drops every reference. Transfers advance only while the rank is inside a jmpi call.
 *
 * <p>A complete request stays complete: waiting again gives the same status, or throws the same exception. The "any"
 * and "some" calls report each request once, and skip those that any call has already reported.
 */
public final class Request {
    /** What {@link #waitAny} and {@link #testAny} return when they have nothing to report. */
    public static final int NONE = -1;

    private final Session session;
    /** Null once the outcome has been taken from it. */
    private @Nullable Transfer transfer;

    private Status status;
    private @Nullable MpiException failure;
    private boolean reported;

    Request(Session session, Transfer transfer) {
        this(session, transfer, Status.EMPTY);
    }

    /** Makes a request with the status to give if the transfer is a send. */
    Request(Session session, Transfer transfer, Status ofSend) {
        this.session = session;
        this.transfer = transfer;
        this.status = ofSend;
    }

    Request(Session session, Status outcome) {
        this.session = session;
        this.status = outcome;
    }

    /** Waits until the request is complete. A send's status is empty. */
    public Status waitFor() {
        session.checkUsable();
        awaitTransfer();
        return report();
    }

    /** Waits for at most {@code timeout}. An empty result means that the request is still running. */
    public Optional<Status> waitFor(Duration timeout) {
        session.checkUsable();
        long timeoutNs = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
        if (transfer != null) {
            session.engine.await(transfer, timeoutNs);
        }
        return isComplete() ? Optional.of(report()) : Optional.empty();
    }

    /** Advances transfers without waiting, and returns the status if the request is complete. */
    public Optional<Status> test() {
        session.checkUsable();
        if (!isComplete()) {
            session.engine.glance();
        }
        return isComplete() ? Optional.of(report()) : Optional.empty();
    }

    /**
     * Withdraws a receive that has not been matched, which completes it with a {@linkplain Status#isCancelled
     * cancelled} status. A send, or a receive that has its message, goes on.
     *
     * @return whether this call cancelled the request
     */
    public boolean cancel() {
        session.checkUsable();
        return transfer != null && session.engine.cancel(transfer);
    }

    /**
     * Waits for all the requests and returns their statuses. If some fail, it throws the first failure once all are
     * complete.
     */
    public static List<Status> waitAll(Request... requests) {
        for (Request request : requests) {
            request.session.checkUsable();
            request.awaitTransfer();
        }
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            statuses[i] = requests[i].report();
        }
        return Collections.unmodifiableList(Arrays.asList(statuses));
    }

    /** As {@link #waitAll(Request...)}. */
    public static List<Status> waitAll(List<Request> requests) {
        return waitAll(toArray(requests));
    }

    /** Advances transfers without waiting, and returns the statuses if all the requests are complete. */
    public static Optional<List<Status>> testAll(Request... requests) {
        glance(requests);
        for (Request request : requests) {
            if (!request.isComplete()) {
                return Optional.empty();
            }
        }
        return Optional.of(waitAll(requests));
    }

    /** As {@link #testAll(Request...)}. */
    public static Optional<List<Status>> testAll(List<Request> requests) {
        return testAll(toArray(requests));
    }

    /**
     * Waits for one request that has not been reported, and returns its index, or {@link #NONE} if all have been. Its
     * {@link #waitFor()} then gives its status, or throws its failure, at once.
     */
    public static int waitAny(Request... requests) {
        CallEvent event = Trace.begin();
        awaitUnreported(requests);
        Trace.end(event, "waitAny");
        return reportNext(requests, 0);
    }

    /** As {@link #waitAny(Request...)}. */
    public static int waitAny(List<Request> requests) {
        return waitAny(toArray(requests));
    }

    /** As {@link #waitAny(Request...)}, but returns {@link #NONE} instead of waiting. */
    public static int testAny(Request... requests) {
        glance(requests);
        return reportNext(requests, 0);
    }

    /** As {@link #testAny(Request...)}. */
    public static int testAny(List<Request> requests) {
        return testAny(toArray(requests));
    }

    /**
     * As {@link #waitAny(Request...)}, but returns the indices of all newly complete requests: none if all have been
     * reported.
     */
    public static int[] waitSome(Request... requests) {
        CallEvent event = Trace.begin();
        awaitUnreported(requests);
        Trace.end(event, "waitSome");
        return testSome(requests);
    }

    /** As {@link #waitSome(Request...)}. */
    public static int[] waitSome(List<Request> requests) {
        return waitSome(toArray(requests));
    }

    /** As {@link #waitSome(Request...)}, but returns no indices instead of waiting. */
    public static int[] testSome(Request... requests) {
        glance(requests);
        IntStream.Builder indices = IntStream.builder();
        for (int i = reportNext(requests, 0); i != NONE; i = reportNext(requests, i + 1)) {
            indices.add(i);
        }
        return indices.build().toArray();
    }

    /** As {@link #testSome(Request...)}. */
    public static int[] testSome(List<Request> requests) {
        return testSome(toArray(requests));
    }

    private static Request[] toArray(List<Request> requests) {
        return requests.toArray(new Request[0]);
    }

    private static void glance(Request[] requests) {
        if (requests.length > 0) {
            requests[0].session.checkUsable();
            requests[0].session.engine.glance();
        }
    }

    private static void awaitUnreported(Request[] requests) {
        for (int idle = 0; ; ) {
            Transfer awaited = null;
            int peer = Engine.ANY;
            for (Request request : requests) {
                request.session.checkUsable();
                if (!request.reported && request.isComplete()) {
                    return;
                }
                Transfer running = request.transfer;
                if (running != null && !running.isDone()) {
                    peer = awaited == null || peer == running.peer() ? running.peer() : Engine.ANY;
                    awaited = running;
                }
            }
            if (awaited == null) {
                return;
            }
            idle = requests[0].session.engine.progressOrPause(idle, peer, awaited.pending());
        }
    }

    private static int reportNext(Request[] requests, int from) {
        for (int i = from; i < requests.length; i++) {
            if (!requests[i].reported && requests[i].isComplete()) {
                requests[i].reported = true;
                return i;
            }
        }
        return NONE;
    }

    private void awaitTransfer() {
        if (transfer instanceof Transfer running) {
            CallEvent event = Trace.begin();
            session.engine.await(running);
            Trace.end(event, "wait", null, running.peer(), running.tag(), 0);
        }
    }

    private boolean isComplete() {
        return transfer == null || transfer.isDone();
    }

    private Status report() {
        reported = true;
        Transfer done = transfer;
        if (done != null) {
            transfer = null;
            try {
                boolean isSend = done.isSend();
                Status outcome = session.finish(done);
                status = isSend ? status : outcome;
            } catch (MpiException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return status;
    }
}
