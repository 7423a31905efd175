package mpi;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's processes. */
public final class Group implements Freeable {
    private jmpi.@Nullable Group core;

    Group(jmpi.@Nullable Group core) {
        this.core = core;
    }

    /** {@code MPI_Group_translate_ranks}. */
    public static int[] translateRanks(Group first, int[] ranks, Group second) {
        return Errors.WORLD.call(() -> coreOf(first).translate(ranks, coreOf(second)));
    }

    /** {@code MPI_Group_compare}. */
    public static int compare(Group first, Group second) {
        return Errors.WORLD.call(() -> Comm.similarity(coreOf(first).compare(coreOf(second))));
    }

    /** {@code MPI_Group_union}. */
    public static Group union(Group first, Group second) {
        return derive(Errors.WORLD, first, group -> group.union(coreOf(second)));
    }

    /** {@code MPI_Group_intersection}. */
    public static Group intersection(Group first, Group second) {
        return derive(Errors.WORLD, first, group -> group.intersection(coreOf(second)));
    }

    /** {@code MPI_Group_difference}. */
    public static Group difference(Group first, Group second) {
        return derive(Errors.WORLD, first, group -> group.difference(coreOf(second)));
    }

    /** {@code MPI_Group_translate_ranks}. */
    public static int[] Translate_ranks(Group first, int[] ranks, Group second) {
        return Errors.MPJ.call(() -> coreOf(first).translate(ranks, coreOf(second)));
    }

    /** {@code MPI_Group_compare}. */
    public static int Compare(Group first, Group second) {
        return Errors.MPJ.call(() -> Comm.similarity(coreOf(first).compare(coreOf(second))));
    }

    /** {@code MPI_Group_union}. */
    public static Group Union(Group first, Group second) {
        return derive(Errors.MPJ, first, group -> group.union(coreOf(second)));
    }

    /** {@code MPI_Group_intersection}. */
    public static Group Intersection(Group first, Group second) {
        return derive(Errors.MPJ, first, group -> group.intersection(coreOf(second)));
    }

    /** {@code MPI_Group_difference}. */
    public static Group Difference(Group first, Group second) {
        return derive(Errors.MPJ, first, group -> group.difference(coreOf(second)));
    }

    static jmpi.Group coreOf(@Nullable Group group) {
        if (group != null && group.core instanceof jmpi.Group present) {
            return present;
        }
        throw new MPIException(MPI.ERR_GROUP, "the group is null, or was freed");
    }

    /** {@code MPI_Group_size}. */
    public int getSize() {
        return Errors.WORLD.call(() -> coreOf(this).size());
    }

    /** {@code MPI_Group_rank}. */
    public int getRank() {
        return Errors.WORLD.call(() -> coreOf(this).rank());
    }

    /** {@code MPI_Group_incl}. */
    public Group incl(int[] ranks) {
        return derive(Errors.WORLD, this, group -> group.include(ranks));
    }

    /** {@code MPI_Group_excl}. */
    public Group excl(int[] ranks) {
        return derive(Errors.WORLD, this, group -> group.exclude(ranks));
    }

    /** {@code MPI_Group_range_incl}. */
    public Group rangeIncl(int[][] ranges) {
        return derive(Errors.WORLD, this, group -> group.includeRanges(ranges));
    }

    /** {@code MPI_Group_range_excl}. */
    public Group rangeExcl(int[][] ranges) {
        return derive(Errors.WORLD, this, group -> group.excludeRanges(ranges));
    }

    /** {@code MPI_Group_size}. */
    public int Size() {
        return Errors.MPJ.call(() -> coreOf(this).size());
    }

    /** {@code MPI_Group_rank}. */
    public int Rank() {
        return Errors.MPJ.call(() -> coreOf(this).rank());
    }

    /** {@code MPI_Group_incl}. */
    public Group Incl(int[] ranks) {
        return derive(Errors.MPJ, this, group -> group.include(ranks));
    }

    /** {@code MPI_Group_excl}. */
    public Group Excl(int[] ranks) {
        return derive(Errors.MPJ, this, group -> group.exclude(ranks));
    }

    /** {@code MPI_Group_range_incl}. */
    public Group Range_incl(int[][] ranges) {
        return derive(Errors.MPJ, this, group -> group.includeRanges(ranges));
    }

    /** {@code MPI_Group_range_excl}. */
    public Group Range_excl(int[][] ranges) {
        return derive(Errors.MPJ, this, group -> group.excludeRanges(ranges));
    }

    /** {@code MPI_Group_free}. */
    @Override
    public void free() {
        if (!equals(MPI.GROUP_EMPTY)) {
            core = null;
        }
    }

    public boolean isNull() {
        return core == null;
    }

    private static Group derive(Errors errors, Group group, UnaryOperator<jmpi.Group> operation) {
        return new Group(errors.call(() -> operation.apply(coreOf(group))));
    }
}
