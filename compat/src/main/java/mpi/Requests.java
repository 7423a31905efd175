package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** Completes several requests at once. Entries that are null or inactive are passed over. */
final class Requests {
    private final @Nullable Request[] all;
    private final int[] active;
    private final jmpi.Request[] running;

    Requests(@Nullable Request[] all) {
        int[] indices = new int[all.length];
        jmpi.Request[] found = new jmpi.Request[all.length];
        int count = 0;
        for (int i = 0; i < all.length; i++) {
            if (all[i] instanceof Request request && request.pending != null) {
                indices[count] = i;
                found[count++] = request.pending.request();
            }
        }
        this.all = all;
        this.active = Arrays.copyOf(indices, count);
        this.running = Arrays.copyOf(found, count);
    }

    /** Runs one of Open MPI's calls. */
    static <T extends @Nullable Object> T call(@Nullable Request[] all, Function<Requests, T> body) {
        return handlerOf(all).<T>call(() -> body.apply(new Requests(all)));
    }

    /** Returns the handler for one of Open MPI's calls, which is that of the first request that is active. */
    static Errors handlerOf(@Nullable Request[] all) {
        for (Request request : all) {
            if (request != null && request.pending != null) {
                return request.errors;
            }
        }
        return Errors.WORLD;
    }

    static Status[] waitAll(Errors handler, @Nullable Request[] all) {
        try {
            return completeEach(all);
        } catch (MpiException | MPIException e) {
            throw handler.failed(e);
        }
    }

    boolean isEmpty() {
        return active.length == 0;
    }

    Status @Nullable [] testAll() {
        return IntStream.range(0, active.length)
                        .allMatch(position -> at(position).isDone())
                ? completeEach(all)
                : null;
    }

    /** Returns null if none is complete, and a status with an undefined index if none is active. */
    @Nullable
    Status any(boolean waits) {
        if (isEmpty()) {
            Status none = new Status();
            none.index = MPI.UNDEFINED;
            return none;
        }
        int found = seen().findFirst()
                .orElseGet(() -> waits
                        ? jmpi.Request.waitAny(running)
                        : jmpi.Request.testAny(running).orElse(jmpi.Request.NONE));
        return found == jmpi.Request.NONE ? null : complete(new int[] {found})[0];
    }

    Status[] some(boolean waits) {
        int[] seen = seen().toArray();
        int[] fresh = waits && seen.length == 0
                ? jmpi.Request.waitSome(running)
                : jmpi.Request.testSome(running).orElse(new int[0]);
        return complete(IntStream.concat(IntStream.of(seen), IntStream.of(fresh))
                .sorted()
                .toArray());
    }

    private Request at(int position) {
        return requireNonNull(all[active[position]]);
    }

    /** Returns the requests that core has already reported, and so will not again. */
    private IntStream seen() {
        return IntStream.range(0, active.length).filter(position -> at(position).isSeen);
    }

    /** Returns their statuses, each with its index among all. */
    private Status[] complete(int[] positions) {
        Status[] statuses =
                completeEach(IntStream.of(positions).mapToObj(this::at).toArray(Request[]::new));
        for (int i = 0; i < positions.length; i++) {
            statuses[i].index = active[positions[i]];
        }
        return statuses;
    }

    /** One that fails does not keep the others from completing. */
    private static Status[] completeEach(@Nullable Request[] requests) {
        Status[] statuses = new Status[requests.length];
        RuntimeException failure = null;
        for (int i = 0; i < requests.length; i++) {
            if (!(requests[i] instanceof Request request) || request.pending == null) {
                statuses[i] = new Status();
                continue;
            }
            try {
                statuses[i] = request.complete();
                statuses[i].index = i;
            } catch (MpiException | MPIException e) {
                if (request.errors.handler.equals(Errhandler.FATAL)) {
                    throw e;
                }
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return statuses;
    }
}
