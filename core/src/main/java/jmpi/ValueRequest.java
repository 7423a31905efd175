package jmpi;

import java.util.function.Function;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.startup.runtime.CallGuard;
import org.jspecify.annotations.Nullable;

/**
 * A request that has a result.
 *
 * @param <T> the type of the result
 */
public final class ValueRequest<T> extends Request {
    private final Function<Status, T> maker;
    private @Nullable T value;

    ValueRequest(CallGuard guard, PendingOperation operation, Function<Status, T> maker) {
        super(guard, operation, Type.BYTE);
        this.maker = maker;
    }

    /** Waits until the request is complete, and returns its result, which is the same each time. */
    public T value() {
        Status outcome = waitFor();
        if (outcome.isCancelled()) {
            throw new MpiException(MpiException.Reason.STATE, "the request was cancelled, and so has no value");
        }
        return valueOf(outcome);
    }

    private synchronized T valueOf(Status outcome) {
        if (value == null) {
            value = maker.apply(outcome);
        }
        return value;
    }
}
