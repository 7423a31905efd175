package jmpi;

import java.util.List;
import java.util.RandomAccess;
import jmpi.internal.comm.RequestState;
import jmpi.internal.runtime.CallGuard;

/**
 * A call whose arguments are fixed, and which can be started again each time that it is complete. Until it is first
 * started it counts as complete and reported. It holds only Java memory, and so needs no freeing.
 */
public sealed class PersistentRequest extends Request permits PartitionedRequest {
    private final RequestState.Starter starter;
    private boolean released;

    /** What {@link #waitAll} last returned when this request came first, which a loop gets again. */
    List<Status> lastStatuses = List.of();

    PersistentRequest(CallGuard guard, Type type, RequestState.Starter starter) {
        super(RequestState.inactive(guard), type);
        this.starter = starter;
    }

    /** {@code MPI_Start}: starts the call with what its buffers hold now, and returns this request. */
    public PersistentRequest start() {
        CallGuard guard = state.guard;
        long effects = guard.runtime.enter("start");
        try {
            guard.checkUsable();
            if (released || !state.isComplete()) {
                throw new MpiException(
                        MpiException.Reason.STATE,
                        released ? "the request was released" : "the request is still running; wait for it first");
            }
            state = state.restart(starter.start());
            return this;
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            guard.runtime.leave();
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
}
