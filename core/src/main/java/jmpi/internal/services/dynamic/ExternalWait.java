package jmpi.internal.services.dynamic;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import jmpi.MpiException;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.startup.runtime.RankRuntime;

/** Waits for another thread's result while messages make progress. A fault of the communicator ends the wait. */
final class ExternalWait extends CompoundOperation {
    private ExternalWait(long communicator) {
        super(communicator + Context.COLLECTIVES, Ranks.ANY);
    }

    /** The caller has entered the guard. If the result fails, this throws an exception with the given reason. */
    static <T> T await(CommImpl comm, CompletableFuture<T> result, MpiException.Reason reason) {
        RankRuntime runtime = comm.runtime;
        ExternalWait wait = new ExternalWait(comm.context.context());
        runtime.engine.faults.events.postAfter(result, () -> runtime.progress.finish(wait));
        try {
            runtime.progress.await(wait);
            return result.join();
        } catch (CompletionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw new MpiException(reason, String.valueOf(cause.getMessage()), cause);
        }
    }

    /** Runs a blocking call on a thread of its own. */
    static <T> CompletableFuture<T> start(Callable<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread.ofVirtual().start(() -> {
            try {
                T value = call.call();
                if (!result.complete(value) && value instanceof AutoCloseable unwanted) {
                    unwanted.close();
                }
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    @Override
    public boolean outlivesPeers() {
        return true;
    }

    @Override
    public boolean involvesAllMembers() {
        return true;
    }
}
