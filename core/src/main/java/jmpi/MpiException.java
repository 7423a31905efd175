package jmpi;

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
        SYSTEM
    }

    /** The kind of failure. */
    private final Reason reason;

    /** Makes an exception with a message that names the cause. */
    public MpiException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Makes an exception that wraps another. */
    public MpiException(Reason reason, String message, Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    static MpiException outOfRange(Reason reason, String argument, long value, long min, long max) {
        return new MpiException(reason, argument + " is " + value + " but must be from " + min + " to " + max);
    }

    /** Returns the kind of failure. */
    public Reason reason() {
        return reason;
    }
}
