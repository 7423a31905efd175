package jmpi.internal.coll;

/**
 * One way to carry out a collective, for any number of ranks. It keeps no state, and combines operands in rank order.
 *
 * <p>Cost formulas use p for the ranks, n for the call's bytes, a for a message's latency, b for the time to move a
 * byte and c for the time to combine one.
 */
public interface Algorithm {
    /** Tells whether a reduction combines its buffers a part at a time, cut between any two elements. */
    default boolean cutsOperands() {
        return false;
    }

    /** Tells, from values that are equal on all ranks, whether it can serve the call. */
    default boolean fits(CollectiveCall call) {
        return true;
    }
}
