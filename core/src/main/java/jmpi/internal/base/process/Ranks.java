package jmpi.internal.base.process;

/** The numbers that stand in place of a rank. The public API exports them, so they never change. */
public final class Ranks {
    /** {@code MPI_ANY_SOURCE}, and also {@code MPI_ANY_TAG} and "any peer". */
    public static final int ANY = -1;

    /** {@code MPI_PROC_NULL}. */
    public static final int NULL_RANK = -2;

    /** {@code MPI_ROOT}. */
    public static final int ROOT = -4;

    /** {@code MPI_UNDEFINED}. */
    public static final int UNDEFINED = -32766;

    private Ranks() {}
}
