package jmpi;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import jmpi.internal.comm.RequestState;
import jmpi.internal.runtime.CallGuard;

/**
 * A call whose arguments are fixed, and which can be started again each time that it is complete. Until it is first
 * started it counts as complete and reported. It holds only Java memory, and so needs no freeing.
 */
public final class PersistentRequest extends Request {
    private final Supplier<RequestState> starter;
    private boolean released;

    PersistentRequest(CallGuard guard, Type type, Supplier<RequestState> starter) {
        super(RequestState.inactive(guard), type);
        this.starter = starter;
    }
    /** {@code MPI_Start}: starts the call with what its buffers hold now, and returns this request. */
    public PersistentRequest start() {
        return state.guard.call(() -> {
            if (released || !state.isComplete()) {
                throw new MpiException(
                        MpiException.Reason.STATE,
                        released ? "the request was released" : "the request is still running; wait for it first");
            }
            state = starter.get();
            return this;
        });
    }

    /** {@code MPI_Startall}: starts the requests in order. */
    public static void startAll(PersistentRequest... requests) {
        startAll(Arrays.asList(requests));
    }

    /** {@code MPI_Startall}: as {@link #startAll(PersistentRequest...)}. */
    public static void startAll(List<PersistentRequest> requests) {
        requests.forEach(PersistentRequest::start);
    }

    /** {@code MPI_Request_free}. */
    @Override
    public void release() {
        super.release();
        released = true;
    }
}
