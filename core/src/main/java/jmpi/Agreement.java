package jmpi;

import java.util.List;
import java.util.function.Supplier;

/** Runs the local steps of a call that is made of several collectives, so that all ranks go on, or all throw. */
final class Agreement {
    private Agreement() {}

    static Comm intra(Communicator comm) {
        if (comm instanceof Comm intra) {
            return intra;
        }
        throw comm.guard.failed(
                new MpiException(MpiException.Reason.STATE, "an InterComm cannot sort or shuffle; merge it"));
    }

    /**
     * Collectively returns each rank's result. A rank whose step throws gets that exception, and the others one that
     * names it.
     */
    static <R> R run(Comm comm, Supplier<R> step) {
        R result;
        try {
            result = step.get();
        } catch (Throwable e) {
            var _ = comm.allReduce(comm.rank(), Op.MAX);
            throw e;
        }
        int failed = comm.allReduce(-1, Op.MAX);
        if (failed >= 0) {
            throw comm.guard.failed(new MpiException(
                    MpiException.Reason.OPERATION,
                    List.of(comm.impl.context.peer(failed)),
                    "rank " + failed + " has thrown an exception, so this sort or shuffle has no result"));
        }
        return result;
    }
}
