package jmpi.internal.engine.context;

import jmpi.MpiException;

/**
 * What all ranks' calls of a collective must agree on, in 16 bits that travel with each of its messages and posts: its
 * kind, its operation and its root. Roots are told apart up to 250 ranks; beyond, nearly always.
 */
public final class CallSignature {
    /** The signature of the exchange in which ranks compare all their arguments, under {@code jmpirun --check}. */
    public static final int CHECK = 0xFFFF;

    private static final int OPERATIONS = 16;
    private static final int ROOTS = 251;

    private CallSignature() {}

    /** Takes the ordinals of a collective and an operation, and a root or -1. */
    public static int of(int collective, int operation, int root) {
        return 1 + (collective * OPERATIONS + operation) * ROOTS + (root + 1) % ROOTS;
    }

    /** Returns the error for a rank, named by {@code other}, whose signature differs. */
    public static MpiException mismatch(int own, int theirs, String other) {
        String start = "the ranks' calls do not match: " + other;
        String end = " than this rank; jmpirun --check says more";
        if ((own - 1) / (OPERATIONS * ROOTS) != (theirs - 1) / (OPERATIONS * ROOTS)) {
            return new MpiException(MpiException.Reason.STATE, start + " is in another collective" + end);
        }
        return (own - 1) / ROOTS == (theirs - 1) / ROOTS
                ? new MpiException(MpiException.Reason.RANK, start + " passed another root" + end)
                : new MpiException(MpiException.Reason.OPERATION, start + " passed another operation" + end);
    }
}
