package jmpi;

/** What a program promises about a window's epoch, which lets jmpi do less. Later releases may add more. */
public enum WindowAssertion {
    /**
     * {@code MPI_MODE_NOCHECK}. On a lock: no rank holds or asks for a conflicting one meanwhile. No lock is taken, so
     * the target need not be inside a jmpi call. On {@code start}: the targets have already posted, and all passed this
     * too, so no message says so.
     */
    NO_CHECK,
    /**
     * {@code MPI_MODE_NOSTORE}, on a fence or a post: this rank has not stored to its part since it last synchronised.
     */
    NO_STORE,
    /** {@code MPI_MODE_NOPUT}, on a fence or a post: nobody will write to this rank's part in the coming epoch. */
    NO_PUT,
    /** {@code MPI_MODE_NOPRECEDE}: the fence completes no access. That is checked. */
    NO_PRECEDE,
    /** {@code MPI_MODE_NOSUCCEED}: no access follows the fence, which thus opens no epoch. */
    NO_SUCCEED
}
