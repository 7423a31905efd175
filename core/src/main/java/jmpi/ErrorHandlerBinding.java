package jmpi;

import static java.util.Objects.requireNonNull;

import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.RankRuntime;

/** Connects a program's {@link ErrorHandler} to the guard of a communicator or window. */
record ErrorHandlerBinding(Mpi mpi, ErrorHandler handler) implements CallGuard.Handler {
    enum Standard implements ErrorHandler {
        THROW,
        ABORT;

        @Override
        public void onError(Mpi mpi, MpiException failure) {
            if (this == ABORT) {
                mpi.abort(1, String.valueOf(failure.getMessage()));
            }
        }
    }

    static ErrorHandler get(CallGuard guard) {
        return guard.call(() -> ((ErrorHandlerBinding) guard.handler).handler);
    }

    static void set(CallGuard guard, Mpi mpi, ErrorHandler handler) {
        guard.run(() -> guard.handler = new ErrorHandlerBinding(mpi, requireNonNull(handler, "handler")));
    }

    /** Only the innermost call's handler hears of a failure. */
    @Override
    public void onError(RankRuntime runtime, MpiException failure) {
        if (!failure.isHandled) {
            failure.isHandled = true;
            runtime.gate.runUserCode(() -> handler.onError(mpi, failure));
        }
    }
}
