package jmpi;

import java.util.function.Supplier;
import jmpi.internal.coll.Team;
import org.jspecify.annotations.Nullable;

/**
 * What every call on a communicator or window passes: the thread check or lock, and on failure the one rule for errors.
 *
 * <p>A call that throws has done nothing, or has left its request, its communicator or the job visibly failed. Where
 * jmpi foresees a failure, it sees to the request or the communicator itself. Anything else that is thrown once a call
 * has had an effect, such as an {@link OutOfMemoryError}, may have cut a change short, and so fails the job.
 */
final class Gate implements Team.Owner {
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

    final Session session;
    ErrorHandler handler;

    /** Why no more calls are taken, if that is so. */
    @Nullable
    String unusable;

    Gate(Session session, ErrorHandler handler) {
        this.session = session;
        this.handler = handler;
    }

    /** Calls that must make no garbage spell this out instead. */
    <T> T call(Supplier<T> body) {
        long effects = session.enter();
        try {
            checkUsable();
            return body.get();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    void run(Runnable body) {
        call(() -> {
            body.run();
            return this;
        });
    }

    @Override
    public void onCollectiveFailure() {
        if (unusable == null) {
            unusable =
                    "the communicator cannot be used, because a collective failed part-way and left its ranks out of step";
        }
    }

    void checkUsable() {
        if (unusable != null) {
            throw new MpiException(MpiException.Reason.STATE, unusable);
        }
    }

    /**
     * Applies the rule to what a call is about to throw.
     *
     * @param effects what {@link Session#enter} returned
     */
    void onThrow(Throwable thrown, long effects) {
        session.onThrow(thrown, effects);
        if (thrown instanceof MpiException failure) {
            var _ = failed(failure);
        }
    }

    /** Tells the handler, unless an inner call has, and returns the exception to throw. */
    MpiException failed(MpiException failure) {
        if (!failure.isHandled && !session.isClosed() && session.mpi instanceof Mpi mpi) {
            failure.isHandled = true;
            session.runProgramsCode(() -> handler.onError(mpi, failure));
        }
        return failure;
    }
}
