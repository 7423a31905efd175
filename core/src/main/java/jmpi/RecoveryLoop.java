package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.comm.Recovery;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.fault.Decision;
import org.jspecify.annotations.Nullable;

/** The loop of {@link Comm#runWithRecovery}. */
public final class RecoveryLoop {
    /**
     * Makes a rank's next state from its last.
     *
     * @param <S> the state
     * @param <X> what it may throw
     */
    @FunctionalInterface
    public interface Step<S, X extends Exception> {
        /** Communicates on the given communicator, or on others that are made from it. */
        S run(Comm comm, S state) throws X;
    }

    /**
     * How a loop ended.
     *
     * @param comm the ranks that finished it
     * @param state this rank's finished state
     * @param <S> the state
     */
    public record Result<S>(Comm comm, S state) {}

    /** What the ranks agree on after each step. */
    private static final int RETURNED = 1;

    private static final int NO_ERROR = 2;
    private static final int FINISHED = 4;

    private static final int MAX_CAUSES = 100;

    private final Comm first;
    private Comm comm;

    RecoveryLoop(Comm comm) {
        this.first = comm;
        this.comm = comm;
    }

    <S, X extends Exception> Result<S> run(
            S initial, Predicate<? super S> isFinished, Step<S, X> step, Step<S, X> restore) throws X {
        requireNonNull(isFinished, "isFinished");
        requireNonNull(step, "step");
        requireNonNull(restore, "restore");
        S agreed = initial;
        // The first round finds a state that is finished already, and ranks that are dead already.
        Step<S, X> next = (_, state) -> state;
        while (true) {
            Recovery recovery = new Recovery(comm.impl);
            S state;
            int flags;
            call(recovery::beginStep);
            try {
                state = next.run(comm, agreed);
                flags = RETURNED | NO_ERROR | (isFinished.test(state) ? FINISHED : 0);
            } catch (Throwable e) {
                if (!recoverFrom(e)) {
                    throw e;
                }
                next = restore;
                continue;
            }
            Decision decision = comm.guard.callToRecover("agree", () -> {
                recovery.endStep();
                return recovery.agree(flags);
            });
            if (decision.excludesAny() || (decision.flags() & RETURNED) == 0) {
                if (!shrink(decision, null)) {
                    throw new MpiException(
                            MpiException.Reason.REVOKED,
                            "a step failed on another rank by a revocation, or by a death outside the communicator");
                }
                next = restore;
            } else if ((decision.flags() & FINISHED) != 0) {
                return new Result<>(comm, state);
            } else {
                agreed = state;
                next = step;
            }
        }
    }

    /** Follows a step that threw on this rank, and tells whether the loop goes on. */
    private boolean recoverFrom(Throwable thrown) {
        Recovery recovery = new Recovery(comm.impl);
        boolean isFault = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(CommunicatorFaults::isFault);
        try {
            Decision decision = comm.guard.callToRecover("agree", () -> {
                recovery.endStep();
                recovery.revokeAndDrain();
                return recovery.agree(isFault ? NO_ERROR : 0);
            });
            return shrink(decision, isFault ? null : thrown);
        } catch (MpiException e) {
            if (isFault) {
                throw e;
            }
            thrown.addSuppressed(e);
            return false;
        }
    }

    /**
     * Replaces the communicator after a failed step, and tells whether only deaths were to blame. Each repetition thus
     * has fewer ranks, and the loop ends.
     *
     * @param error what this rank's step threw, if that was no death
     */
    private boolean shrink(Decision decision, @Nullable Throwable error) {
        comm.revoke();
        Comm old = comm;
        comm = old.shrink();
        if (!old.equals(first)) {
            old.close();
        }
        boolean hasError = (decision.flags() & NO_ERROR) == 0;
        if (!hasError && comm.size() < old.size()) {
            return true;
        }
        try (Comm survivors = comm) {
            if (hasError && firstError(survivors, error) instanceof MpiException other && error == null) {
                throw other;
            }
            return false;
        }
    }

    /** Whichever rank's exception ends the job first must show the cause. */
    private static MpiException firstError(Comm survivors, @Nullable Throwable own) {
        try {
            int root = survivors.allReduce(own == null ? survivors.size() : survivors.rank(), Op.MIN);
            if (root < survivors.size()) {
                ProcessTable processes = survivors.impl.runtime.transports.processes();
                int peer = survivors.impl.context.peer(root);
                String text = survivors.objects(Codec.of(String.class)).bcast(String.valueOf(own), root);
                return new MpiException(
                        MpiException.Reason.REVOKED,
                        processes.worldRanksOf(peer),
                        "the step of " + processes.nameOf(peer) + " threw " + text);
            }
        } catch (MpiException e) {
            if (!CommunicatorFaults.isFault(e)) {
                throw e;
            }
        }
        return new MpiException(
                MpiException.Reason.REVOKED, "a step threw on another rank, and a death has lost the cause");
    }

    private void call(Runnable action) {
        comm.guard.callToRecover("runWithRecovery", () -> {
            action.run();
            return this;
        });
    }
}
