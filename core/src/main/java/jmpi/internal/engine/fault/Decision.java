package jmpi.internal.engine.fault;

import java.util.BitSet;

/**
 * What the survivors of a communicator agree on, or one rank's contribution to that. The sets hold ranks of the
 * communicator, and are never changed.
 *
 * @param flags the bitwise AND over the ranks that contributed
 * @param acknowledged the fewest deaths that any contributing rank had acknowledged
 * @param id a context id that the coordinator proposed
 * @param exited the ranks that were found to have closed or exited, but not to have died
 */
public record Decision(int flags, int acknowledged, long id, BitSet dead, BitSet exited) {
    public static Decision contribution(int flags, int acknowledged, long id) {
        return new Decision(flags, acknowledged, id, new BitSet(), new BitSet());
    }

    public boolean excludes(int member) {
        return dead.get(member) || exited.get(member);
    }

    public boolean excludesAny() {
        return !dead.isEmpty() || !exited.isEmpty();
    }

    /**
     * Returns the result of {@code agree}: a missing rank counts as having passed zero, unless all have acknowledged
     * its death. Every death that a rank has acknowledged is in {@code dead}, so comparing counts is enough.
     */
    public int agreedFlags() {
        return exited.isEmpty() && acknowledged == dead.cardinality() ? flags : 0;
    }

    /** Merges two contributions, keeping the id of this one. */
    Decision and(Decision other) {
        return new Decision(
                flags & other.flags,
                Math.min(acknowledged, other.acknowledged),
                id,
                union(dead, other.dead),
                union(exited, other.exited));
    }

    private static BitSet union(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.or(second);
        return both;
    }
}
