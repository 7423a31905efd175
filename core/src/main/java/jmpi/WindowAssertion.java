package jmpi;

/** What a program promises about a window's epoch, which lets jmpi do less. Later releases may add more. */
public enum WindowAssertion {
    /**
     * {@code MPI_MODE_NOCHECK}: no rank holds or asks for a conflicting lock while this one is held. No lock is taken,
     * so the target need not be inside a jmpi call.
     */
    NO_CHECK
}
