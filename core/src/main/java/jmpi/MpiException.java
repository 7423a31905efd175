package jmpi;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that jmpi refused or could not finish. The message says what was wrong; {@link #reason} says what kind. */
public final class MpiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kinds of failure. Later releases may add more. */
    public enum Reason {
        /** A rank or root is outside the communicator. */
        RANK,
        /** A tag is negative. */
        TAG,
        /** A count, offset or block does not fit its buffer or the other ranks' counts. */
        COUNT,
        /** Element types that must agree do not. */
        TYPE,
        /** An operation does not apply to the element type. */
        OPERATION,
        /** A buffer is read-only, closed, confined to another thread, or overlaps another. */
        BUFFER,
        /** A message is longer than the buffer that received it. */
        TRUNCATED,
        /** The communicator was freed, the runtime was closed, or the call is not allowed here or now. */
        STATE,
        /** What the call waits for can never happen, as when the peer's process has ended. */
        UNREACHABLE,
        /** The shared heap is at its limit. */
        NO_MEMORY,
        /** A setting has an unknown name or a bad value. */
        SETTING,
        /** The launcher or the operating system failed. */
        SYSTEM,
        /** A grid or graph does not fit, or the communicator has none. */
        TOPOLOGY,
        /** A one-sided call was made outside an epoch that allows it. */
        EPOCH,
        /** An access lies outside the target's window. */
        RANGE,
        /** An object could not be encoded or decoded. */
        CODEC,
        /**
         * {@code MPI_ERR_PROC_FAILED}: a rank that the call depends on ended without closing its {@link Mpi}, or a rank
         * of {@link Mpi#run} threw. {@link #worldRanks} says which, and {@link Communicator#failedRanks} also lists
         * those of other jobs.
         */
        PROCESS_FAILED,
        /** {@code MPI_ERR_PROC_ABORTED}: a job that no launcher started has been ended. Only closing is left to do. */
        ABORTED,
        /** {@code MPI_ERR_REVOKED}: a rank has called {@link Communicator#revoke}. */
        REVOKED,
        /** {@code MPI_ERR_SPAWN}: the launcher could not start the new ranks. */
        SPAWN,
        /** {@code MPI_ERR_PORT}: a port's name is malformed, or its port is closed or refuses it. */
        PORT,
        /** {@code MPI_ERR_NAME}: nothing is published under a name, or something already is. */
        NAME,
        /** {@code MPI_ERR_IO}: a file could not be opened, read or written. The cause is the {@code IOException}. */
        IO
    }

    /** The kind of failure. */
    private final Reason reason;

    /** Whether an error handler has heard of it. */
    transient boolean isHandled;

    /** The world ranks that the failure is about. */
    @SuppressWarnings("serial")
    private final List<Integer> worldRanks;

    transient @Nullable Request request;

    /** Makes an exception with a message that names the cause. */
    public MpiException(Reason reason, String message) {
        this(reason, List.of(), message);
    }

    /** Makes an exception that is about some of the job's ranks. */
    public MpiException(Reason reason, List<Integer> worldRanks, String message) {
        super(message);
        this.reason = reason;
        this.worldRanks = List.copyOf(worldRanks);
    }

    /** Makes an exception that wraps another. */
    public MpiException(Reason reason, String message, Throwable cause) {
        super(message, cause);
        this.reason = reason;
        this.worldRanks = List.of();
    }

    /** Returns the kind of failure. */
    public Reason reason() {
        return reason;
    }

    /** Returns the world ranks that a call could not reach, if the failure is about particular ones. */
    public List<Integer> worldRanks() {
        return worldRanks;
    }

    /** Returns the request that failed, or that could not complete, if a wait or a test for one threw this. */
    public Optional<Request> request() {
        return Optional.ofNullable(request);
    }
}
