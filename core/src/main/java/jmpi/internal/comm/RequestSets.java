package jmpi.internal.comm;

import java.util.stream.IntStream;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.process.Ranks;
import jmpi.internal.progress.PendingOperation;
import jmpi.internal.progress.WaitTarget;

/**
 * The waits and tests on several requests of one rank, of which there is at least one. Callers have entered the guard.
 */
public final class RequestSets {
    public static final int NONE = -1;

    /** Is described as one of the requests, though a rank outside its communicator may end the wait. */
    private record AnyRank(long context, int tag, boolean isSend) implements WaitTarget {
        AnyRank(WaitTarget example) {
            this(example.context(), example.tag(), example.isSend());
        }
    }

    private RequestSets() {}

    /** Waits until a request is complete and unreported, or all have been reported. */
    public static void awaitUnreported(String call, RequestState[] requests) {
        CallEvent event = Trace.begin();
        awaitUnreported(requests);
        for (int i = 0; event != null && i < requests.length; i++) {
            if (!requests[i].reported && requests[i].isComplete()) {
                requests[i].guard.runtime.trace.endWait(event, call, requests[i].operation);
                return;
            }
        }
    }

    private static void awaitUnreported(RequestState[] requests) {
        AnyRank acrossCommunicators = null;
        for (int idle = 0; ; ) {
            PendingOperation awaited = null;
            int peer = Ranks.ANY;
            boolean sharesCandidates = true;
            for (RequestState request : requests) {
                if (!request.reported && request.isComplete()) {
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
            if (requests[0].guard.runtime.engine.faults.communicators.any) {
                checkFaults(requests);
            }
            if (!sharesCandidates && acrossCommunicators == null) {
                acrossCommunicators = new AnyRank(awaited.pending());
            }
            idle = requests[0].guard.runtime.progress.progressOrPause(
                    idle, peer, acrossCommunicators == null ? awaited.pending() : acrossCommunicators);
        }
    }

    /** Tells whether {@link #awaitUnreported} would return at once. */
    public static boolean hasAnswer(RequestState[] requests) {
        boolean areAllReported = true;
        for (RequestState request : requests) {
            if (!request.reported && request.isComplete()) {
                return true;
            }
            areAllReported &= request.reported;
        }
        return areAllReported;
    }

    /** Throws if a death keeps a wildcard receive among the requests from going on. */
    public static void checkFaults(RequestState[] requests) {
        for (RequestState request : requests) {
            if (request.operation instanceof PendingOperation running && !running.isDone()) {
                request.guard.runtime.progress.checkFaults(running.pending());
            }
        }
    }

    public static int[] reportAll(RequestState[] requests) {
        IntStream.Builder indices = IntStream.builder();
        for (int i = reportNext(requests, 0); i != NONE; i = reportNext(requests, i + 1)) {
            indices.add(i);
        }
        return indices.build().toArray();
    }

    /** Returns the index of the next request that is complete and was unreported, or {@link #NONE}. */
    public static int reportNext(RequestState[] requests, int from) {
        for (int i = from; i < requests.length; i++) {
            RequestState request = requests[i];
            if (!request.reported && request.isComplete()) {
                request.guard.runtime.progress.effects++;
                request.reported = true;
                return i;
            }
        }
        return NONE;
    }

    /**
     * Returns the index of a running request if all that are running wait for one peer, else {@link #NONE}. A loop of
     * tests checks that one, so that it ends where a wait would throw.
     */
    public static int runningWithSolePeer(RequestState[] requests) {
        int found = NONE;
        int peer = Ranks.ANY;
        for (int i = 0; i < requests.length; i++) {
            if (requests[i].operation instanceof PendingOperation running && !running.isDone()) {
                if (found != NONE && running.peer() != peer) {
                    return NONE;
                }
                found = i;
                peer = running.peer();
            }
        }
        return found;
    }
}
