package jmpi.internal.startup.runtime;

import java.util.function.Supplier;
import jmpi.MpiException;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.engine.profile.CallProfiler;
import org.jspecify.annotations.Nullable;

/**
 * What every call on a communicator or window passes: the thread check or lock, and on failure the one rule for errors.
 *
 * <p>A call that throws has done nothing, or has left its request, its communicator or the job visibly failed. Where
 * jmpi expects a failure, it sees to the request or the communicator itself. Anything else that is thrown once a call
 * has had an effect, such as an {@link OutOfMemoryError}, may have cut a change short, and so fails the job.
 */
public final class CallGuard implements Team.Owner {
    /** Hears of each failed call before it throws. Nested calls report one failure several times. */
    public interface Handler {
        void onError(RankRuntime runtime, MpiException failure);
    }

    public final RankRuntime runtime;

    public final CallGate gate;

    /** The status list that {@code waitAll} last returned, kept for reuse so that a loop makes no garbage. */
    public @Nullable Object lastStatuses;

    public Handler handler;

    /** Why no more calls are taken, if that is so. */
    public @Nullable String unusable;

    /** Whether {@link #unusable} is set only because a collective has failed, which recovery calls ignore. */
    private boolean isOutOfStep;

    public CallGuard(RankRuntime runtime, Handler handler) {
        this.runtime = runtime;
        this.gate = runtime.gate;
        this.handler = handler;
    }

    /** Runs a call inside the guard. Calls that must not allocate repeat this code instead of passing a lambda. */
    public <T> T call(Supplier<T> body) {
        return call(body, body);
    }

    /** The key is as {@link CallGate#enter} takes it. */
    public <T> T call(Object key, Supplier<T> body) {
        long effects = gate.enter(key);
        try {
            checkUsable();
            return body.get();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    /** As {@link #call}, for the calls that replace a failed communicator, and so must work on one. */
    public <T> T callToRecover(String name, Supplier<T> body) {
        return child().call(name, () -> {
            if (!isOutOfStep) {
                checkUsable();
            }
            return body.get();
        });
    }

    /** Runs something that is made of several calls, and that a profile is to show as one. The name is a constant. */
    public <T> T asOneCall(String name, Supplier<T> body) {
        if (!(runtime.engine.profiler instanceof CallProfiler profiler) || !gate.mayCall()) {
            return body.get();
        }
        gate.lock();
        profiler.begin(name);
        gate.unlock();
        try {
            return body.get();
        } finally {
            gate.lock();
            profiler.end();
            gate.unlock();
        }
    }

    public void onFreed() {
        isOutOfStep = false;
        unusable = "the communicator was freed by close()";
    }

    public void run(Runnable body) {
        run(body, body);
    }

    public void run(Object key, Runnable body) {
        call(key, () -> {
            body.run();
            return this;
        });
    }

    @Override
    public void onCollectiveFailure() {
        if (unusable == null) {
            isOutOfStep = true;
            unusable =
                    "the communicator cannot be used, because a collective failed part-way and left its ranks out of step";
        }
    }

    public void checkUsable() {
        if (unusable != null) {
            throw new MpiException(MpiException.Reason.STATE, unusable);
        }
    }

    /**
     * Applies the rule to what a call is about to throw.
     *
     * @param effects what {@link CallGate#enter} returned
     */
    public void onThrow(Throwable thrown, long effects) {
        gate.onThrow(thrown, effects);
        if (thrown instanceof MpiException failure) {
            var _ = failed(failure);
        }
    }

    /** Tells the handler, and returns the exception to throw. */
    public MpiException failed(MpiException failure) {
        if (!gate.isClosed()) {
            handler.onError(runtime, failure);
        }
        return failure;
    }

    /** Returns the guard of something that is made from this one's communicator. */
    public CallGuard child() {
        return new CallGuard(runtime, handler);
    }
}
