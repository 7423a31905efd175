package jmpi;

import java.util.List;
import java.util.RandomAccess;
import jmpi.internal.comm.Starter;
import jmpi.internal.startup.runtime.CallGuard;

/**
 * A call whose arguments are fixed, and which can be started again each time that it is complete. Until it is first
 * started it counts as complete and reported. It holds only Java memory, and so needs no freeing.
 */
public sealed class PersistentRequest extends Request permits PartitionedRequest {
    private final Starter starter;
    private boolean released;

    /** What {@link #waitAll} last returned when this request came first, which a loop gets again. */
    StatusList lastStatuses = StatusList.EMPTY;

    private Request[] lastRequests = {};

    PersistentRequest(CallGuard guard, Type type, Starter starter) {
        super(guard, type);
        isReported = true;
        this.starter = starter;
    }

    /** {@code MPI_Start}: starts the call with what its buffers hold now, and returns this request. */
    public PersistentRequest start() {
        long effects = guard.gate.enter("start");
        try {
            guard.checkUsable();
            if (released || !isComplete()) {
                throw new MpiException(
                        MpiException.Reason.STATE,
                        released ? "the request was released" : "the request is still running; wait for it first");
            }
            operation = starter.start();
            isReported = false;
            return this;
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            guard.gate.leave();
        }
    }

    /** {@code MPI_Startall}: starts the requests in order. */
    public static void startAll(PersistentRequest... requests) {
        for (PersistentRequest request : requests) {
            request.start();
        }
    }

    /** {@code MPI_Startall}: as {@link #startAll(PersistentRequest...)}. */
    public static void startAll(List<PersistentRequest> requests) {
        // An iterator would be garbage.
        List<PersistentRequest> indexed = requests instanceof RandomAccess ? requests : List.copyOf(requests);
        for (int i = 0; i < indexed.size(); i++) {
            indexed.get(i).start();
        }
    }

    /** {@code MPI_Request_free}. */
    @Override
    public void release() {
        super.release();
        released = true;
    }

    @Override
    final StatusList remember(StatusList statuses) {
        lastStatuses = statuses;
        return statuses;
    }

    /** Returns a list that starts with this request as an array, which is the last one if the list is the same. */
    @SuppressWarnings("ReferenceEquality")
    final Request[] asArray(List<? extends Request> requests) {
        Request[] last = lastRequests;
        boolean isSame = last.length == requests.size() && requests instanceof RandomAccess;
        for (int i = 0; isSame && i < last.length; i++) {
            isSame = last[i] == requests.get(i);
        }
        if (!isSame) {
            last = requests.toArray(new Request[0]);
            lastRequests = last;
        }
        return last;
    }
}
