package jmpi.internal.coll;

/**
 * One way to carry out a collective, for any number of ranks. It keeps no state, and combines operands in rank order.
 *
 * <p>Cost formulas use p for the ranks, n for the call's bytes, a for a message's latency, b for the time to move a
 * byte and c for the time to combine one.
 */
public sealed interface Algorithm {
    /** Tells whether a reduction combines its buffers a part at a time, cut between any two elements. */
    default boolean cutsOperands() {
        return false;
    }

    /** Works by messages, over any transport. */
    non-sealed interface Scheduled extends Algorithm {
        /** Tells, from values that are equal on all ranks, whether it can serve the call. */
        default boolean fits(Call call) {
            return true;
        }

        /** Lists this rank's steps; nothing moves yet. */
        void plan(Call call, Schedule steps);
    }

    /** Works on each host and among the hosts' leaders in turn, so that little crosses the network. */
    non-sealed interface Hierarchical extends Algorithm {
        /** Tells, from values that are equal on all ranks, whether it can serve the call. */
        default boolean fits(Call call, Hosts hosts) {
            return true;
        }

        void run(Call call, Hosts hosts, Stages stages);
    }

    /** Works by reading other ranks' memory, so all must share a host. */
    non-sealed interface Direct extends Algorithm {
        @Override
        default boolean cutsOperands() {
            return true;
        }

        /** Tells, from values that are equal on all ranks, whether it can serve the call. */
        default boolean fits(Call call) {
            return true;
        }

        void run(Call call, Board board);
    }
}
