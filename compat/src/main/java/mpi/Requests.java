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

    /** Runs one of Open MPI's calls under the handler of the first request that is active. */
    static <T extends @Nullable Object> T call(@Nullable Request[] all, Function<Requests, T> body) {
        Requests requests = new Requests(all);
        return (requests.isEmpty() ? Errors.WORLD : requests.at(0).errors).<T>call(() -> body.apply(requests));
    }

    boolean isEmpty() {
        return active.length == 0;
    }

    Status[] waitAll() {
        Status[] statuses = new Status[all.length];
        Status[] completed = complete(IntStream.range(0, active.length).toArray());
        for (int i = 0, next = 0; i < all.length; i++) {
            statuses[i] = next < active.length && active[next] == i ? completed[next++] : new Status();
        }
        return statuses;
    }

    Status @Nullable [] testAll() {
        return IntStream.range(0, active.length)
                        .allMatch(position -> at(position).isDone())
                ? waitAll()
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

    /** One that fails does not keep the others from completing. */
    private Status[] complete(int[] positions) {
        Status[] statuses = new Status[positions.length];
        RuntimeException failure = null;
        for (int i = 0; i < positions.length; i++) {
            try {
                statuses[i] = at(positions[i]).complete();
                statuses[i].index = active[positions[i]];
            } catch (MpiException | MPIException e) {
                if (at(positions[i]).errors.handler.equals(Errhandler.FATAL)) {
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
