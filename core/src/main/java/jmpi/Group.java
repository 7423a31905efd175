package jmpi;

import jmpi.internal.base.process.ProcessGroup;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's processes. It is immutable, needs no freeing, and none of its methods communicates. */
public final class Group {
    /** {@code MPI_GROUP_EMPTY}: the group with no members. */
    public static final Group EMPTY = new Group(new ProcessGroup(new int[0], Comm.UNDEFINED));

    final ProcessGroup members;

    Group(ProcessGroup members) {
        this.members = members;
    }

    /** {@code MPI_Group_size}: returns the number of members. */
    public int size() {
        return members.size();
    }

    /**
     * {@code MPI_Group_rank}: returns this process's rank in the group, or {@link Comm#UNDEFINED} if it is no member.
     */
    public int rank() {
        return members.rank();
    }

    /**
     * {@code MPI_Group_translate_ranks}: returns what rank each of the given members has in another group, or
     * {@link Comm#UNDEFINED} for none. {@link Comm#NULL_RANK} stays as it is.
     */
    public int[] translate(int[] ranks, Group other) {
        return members.translate(ranks, other.members);
    }

    /** {@code MPI_Group_compare}: compares the members and their order. */
    public Similarity compare(Group other) {
        if (equals(other)) {
            return Similarity.IDENTICAL;
        }
        return members.hasSameMembers(other.members) ? Similarity.SIMILAR : Similarity.UNEQUAL;
    }

    /** {@code MPI_Group_union}: returns this group's members, followed by the other's that are not among them. */
    public Group union(Group other) {
        return new Group(members.union(other.members));
    }

    /** {@code MPI_Group_intersection}: returns those of this group's members that are also in the other. */
    public Group intersection(Group other) {
        return new Group(members.intersection(other.members));
    }

    /** {@code MPI_Group_difference}: returns those of this group's members that are not in the other. */
    public Group difference(Group other) {
        return new Group(members.difference(other.members));
    }

    /** {@code MPI_Group_incl}: returns the members with the given ranks, in that order. No rank may come twice. */
    public Group include(int... ranks) {
        return new Group(members.include(ranks));
    }

    /** {@code MPI_Group_excl}: returns the members without the given ranks. */
    public Group exclude(int... ranks) {
        return difference(include(ranks));
    }

    /**
     * {@code MPI_Group_range_incl}: as {@link #include}, for ranges of the form {@code {first, last, stride}}. A stride
     * may be negative.
     */
    public Group includeRanges(int[]... ranges) {
        return new Group(members.includeRanges(ranges));
    }

    /** {@code MPI_Group_range_excl}: as {@link #exclude}, for ranges as in {@link #includeRanges}. */
    public Group excludeRanges(int[]... ranges) {
        return difference(includeRanges(ranges));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group that && members.equals(that.members);
    }

    @Override
    public int hashCode() {
        return members.hashCode();
    }

    @Override
    public String toString() {
        return members.toString();
    }
}
