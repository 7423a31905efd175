package mpi;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A call that has started.
 *
 * @param ending does what is left once the request is complete, such as storing objects, and returns the status; null
 *     if nothing is left
 */
record Pending(jmpi.Request request, @Nullable Function<jmpi.Status, Status> ending) {
    static Pending of(jmpi.Request request) {
        return new Pending(request, null);
    }

    Status await() {
        jmpi.Status outcome = request.waitFor();
        return ending == null ? new Status(outcome) : ending.apply(outcome);
    }
}
