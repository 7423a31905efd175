package jmpi.nativempi.library;

/** The binary interfaces of MPI libraries. A test checks these offsets against their headers. */
public enum Abi {
    /** MPICH's interface, which Intel MPI, Cray MPICH and MVAPICH share. Handles are {@code int}s. */
    MPICH(8, 12),
    /** Handles are addresses of the library's variables. */
    OPEN_MPI(0, 4),
    /** The standard interface of MPI 5. Handles are pointers with small values. */
    STANDARD(0, 4);

    /** No {@code MPI_Status} is longer. */
    public static final int STATUS_BYTES = 32;

    /** Where an {@code MPI_Status} has {@code MPI_SOURCE} and {@code MPI_TAG}. */
    public final int sourceOffset;

    public final int tagOffset;

    Abi(int sourceOffset, int tagOffset) {
        this.sourceOffset = sourceOffset;
        this.tagOffset = tagOffset;
    }
}
