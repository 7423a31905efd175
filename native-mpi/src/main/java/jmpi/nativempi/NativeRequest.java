package jmpi.nativempi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.startup.runtime.OpenRuntimes;
import jmpi.nativempi.library.Abi;
import org.jspecify.annotations.Nullable;

/** A call of the C MPI that has started. Its receive buffer is filled by the wait or test that finds it complete. */
public final class NativeRequest {
    private final NativeMpi mpi;
    private final Staging staging;
    private final MemorySegment request;
    private final MemorySegment status;
    private final Function<MemorySegment, NativeStatus> onDone;
    private @Nullable NativeStatus result;
    private @Nullable MpiException failure;

    /** @param onDone takes the {@code MPI_Status}, and copies what has arrived to the program's buffer */
    NativeRequest(NativeMpi mpi, Staging staging, long handle, Function<MemorySegment, NativeStatus> onDone) {
        this.mpi = mpi;
        this.staging = staging;
        this.request = staging.allocate(Long.BYTES);
        this.status = staging.allocate(Abi.STATUS_BYTES);
        this.onDone = onDone;
        request.set(JAVA_LONG, 0, handle);
        mpi.process.requests.incrementAndGet();
    }

    /** {@code MPI_Wait}: waits until the request is complete. jmpi's own transfers go on meanwhile. */
    public NativeStatus waitFor() {
        mpi.process.await(this::isComplete);
        return outcome();
    }

    /**
     * {@code MPI_Test}: advances the transfers of both libraries, and returns the status if the request is complete.
     */
    public Optional<NativeStatus> test() {
        if (isComplete()) {
            return Optional.of(outcome());
        }
        OpenRuntimes.progress();
        return Optional.empty();
    }

    /** {@code MPI_Waitall}: returns the statuses, or throws the first failure, once all requests are complete. */
    public static List<NativeStatus> waitAll(NativeRequest... requests) {
        for (NativeRequest request : requests) {
            request.mpi.process.await(request::isComplete);
        }
        return Stream.of(requests).map(NativeRequest::outcome).toList();
    }

    private synchronized boolean isComplete() {
        if (result != null || failure != null) {
            return true;
        }
        mpi.checkOpen();
        try {
            if (!mpi.process.test(request, status)) {
                return false;
            }
            result = onDone.apply(status);
        } catch (MpiException e) {
            failure = e;
        }
        mpi.process.requests.decrementAndGet();
        staging.close();
        return true;
    }

    private synchronized NativeStatus outcome() {
        if (failure != null) {
            throw failure;
        }
        return requireNonNull(result);
    }
}
