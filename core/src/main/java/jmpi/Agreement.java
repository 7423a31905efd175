package jmpi;

import java.util.List;
import java.util.function.Supplier;
import jmpi.internal.startup.runtime.RankRuntime;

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
     * Runs such a call. An {@link Error} says that a call had no effect, so one that follows any communication becomes
     * an exception. It also fails the communicator, since other ranks may be waiting in a later step.
     */
    static <R> R asOneCall(Communicator comm, String name, Supplier<R> steps) {
        RankRuntime runtime = comm.impl.runtime;
        long effects = runtime.engine.effects;
        try {
            return comm.guard.asOneCall(name, steps);
        } catch (VirtualMachineError e) {
            if (runtime.engine.effects == effects
                    || runtime.transports.processes().isAborted()) {
                throw e;
            }
            comm.guard.run(() -> runtime.collectives.fail(comm.impl.collectives.team));
            throw failure(comm, name + " failed part-way", e);
        }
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
            if (e instanceof VirtualMachineError error) {
                throw failure(comm, "this sort or shuffle has no result", error);
            }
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

    private static MpiException failure(Communicator comm, String what, VirtualMachineError cause) {
        return comm.guard.failed(new MpiException(
                cause instanceof OutOfMemoryError ? MpiException.Reason.NO_MEMORY : MpiException.Reason.OPERATION,
                what + ": " + cause,
                cause));
    }
}
