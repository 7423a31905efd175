package jmpi.internal.fault;

import java.util.BitSet;

/**
 * What the survivors of a communicator agree on, or one rank's contribution to that. The sets hold ranks of the
 * communicator, and are never changed.
 *
 * @param flag true if it was so on every rank that contributed
 * @param id a context id that the coordinator proposed
 * @param exited those that closed without contributing
 */
public record Decision(boolean flag, long id, BitSet dead, BitSet exited) {
    public boolean excludes(int member) {
        return dead.get(member) || exited.get(member);
    }

    /** Keeps this one's id. */
    Decision and(Decision other) {
        return new Decision(flag && other.flag, id, union(dead, other.dead), union(exited, other.exited));
    }

    private static BitSet union(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.or(second);
        return both;
    }
}
