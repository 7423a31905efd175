package jmpi;

import java.util.Arrays;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.engine.trace.CallEvent;
import jmpi.internal.engine.trace.Trace;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/**
 * The waits and tests on several requests of one rank, of which there is at least one. Callers have entered the guard.
 */
final class RequestSets {
    /** Is described as one of the requests, though a rank outside its communicator may end the wait. */
    private record AnyRank(long context, int tag, boolean isSend) implements WaitTarget {
        AnyRank(WaitTarget example) {
            this(example.context(), example.tag(), example.isSend());
        }
    }

    private RequestSets() {}

    /** Waits until a request is complete and unreported, or all have been reported. */
    static void awaitUnreported(String call, Request[] requests) {
        CallEvent event = Trace.begin();
        awaitUnreported(requests);
        for (int i = 0; event != null && i < requests.length; i++) {
            if (!requests[i].isReported && requests[i].isComplete()) {
                requests[i].guard.runtime.trace.endWait(event, call, requests[i].operation);
                return;
            }
        }
    }

    private static void awaitUnreported(Request[] requests) {
        RankRuntime runtime = requests[0].guard.runtime;
        AnyRank acrossCommunicators = null;
        for (int idle = 0; ; ) {
            PendingOperation awaited = null;
            int peer = Ranks.ANY;
            boolean sharesCandidates = true;
            for (Request request : requests) {
                if (!request.isReported && request.isComplete()) {
                    return;
                }
                PendingOperation running = request.operation;
                if (running != null && !running.isDone()) {
                    peer = awaited == null || peer == running.peer() ? running.peer() : Ranks.ANY;
                    sharesCandidates &= awaited == null || awaited.context() == running.context();
                    awaited = running;
                }
            }
            if (awaited == null) {
                return;
            }
            if (runtime.engine.faults.communicators.any) {
                checkFaults(requests);
            }
            if (!sharesCandidates && acrossCommunicators == null) {
                acrossCommunicators = new AnyRank(awaited.pending());
            }
            idle = runtime.progress.progressOrPause(
                    idle, peer, acrossCommunicators == null ? awaited.pending() : acrossCommunicators);
        }
    }

    /** Tells whether {@link #awaitUnreported} would wait, and throws now and then if that would never end. */
    static boolean wouldWait(Request[] requests) {
        boolean areAllReported = true;
        for (Request request : requests) {
            if (!request.isReported && request.isComplete()) {
                return false;
            }
            areAllReported &= request.isReported;
        }
        checkFaults(requests);
        if (runningWithSolePeer(requests) instanceof Request running) {
            var _ = running.testOrThrow();
        }
        return !areAllReported;
    }

    static int[] reportAll(Request[] requests) {
        int[] indices = new int[requests.length];
        int count = 0;
        for (int i = reportNext(requests, 0); i != Request.NONE; i = reportNext(requests, i + 1)) {
            indices[count++] = i;
        }
        return Arrays.copyOf(indices, count);
    }

    /** Returns the index of the next request that is complete and was unreported, or {@link Request#NONE}. */
    static int reportNext(Request[] requests, int from) {
        for (int i = from; i < requests.length; i++) {
            Request request = requests[i];
            if (!request.isReported && request.isComplete()) {
                request.guard.runtime.engine.effects++;
                request.isReported = true;
                return i;
            }
        }
        return Request.NONE;
    }

    /** Follows a failure in {@code waitAll}: ends all the requests that can end, and returns the first failure. */
    static MpiException finishFailedWait(Request[] requests, MpiException noticed) {
        MpiException first = null;
        for (Request request : requests) {
            try {
                request.checkReachable();
                var _ = request.await(null);
            } catch (MpiException e) {
                e.request = request;
                first = first == null ? e : first;
            }
        }
        return first == null ? noticed : first;
    }

    /** Throws if a death keeps a wildcard receive among the requests from going on. */
    private static void checkFaults(Request[] requests) {
        for (Request request : requests) {
            if (request.operation instanceof PendingOperation running && !running.isDone()) {
                request.guard.runtime.progress.checkFaults(running.pending());
            }
        }
    }

    /** Returns a running request if all that are running wait for one peer. */
    private static @Nullable Request runningWithSolePeer(Request[] requests) {
        Request found = null;
        int peer = Ranks.ANY;
        for (Request request : requests) {
            if (request.operation instanceof PendingOperation running && !running.isDone()) {
                if (found != null && running.peer() != peer) {
                    return null;
                }
                found = request;
                peer = running.peer();
            }
        }
        return found;
    }
}
