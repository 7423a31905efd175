package jmpi.grid.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.MpiException;

/** The parts of all axes. Ranks take them in C order, as in a Cartesian communicator. */
public record Decomposition(List<Axis> axes, boolean hasCorners) {
    /** Cells that one rank holds as ghosts and one owns, as each of the two sees them. */
    public record Ghosts(int holder, Box held, int owner, Box owned) {}

    /**
     * Returns how many parts each axis gets. The number of ranks is divided by the fixed counts, and the quotient is
     * split into prime factors. Each factor, from the largest down, cuts the free axis whose parts are the longest,
     * which keeps their surfaces small.
     *
     * @param fixed the number of parts on each axis, or 0 for a free one
     */
    public static int[] chooseParts(long[] shape, int[] fixed, int ranks) {
        int[] parts = IntStream.of(fixed).map(count -> Math.max(1, count)).toArray();
        int left = ranks;
        for (int count : parts) {
            left = left % count == 0 ? left / count : 0;
        }
        if (left == 0 || (left > 1 && IntStream.of(fixed).allMatch(count -> count > 0))) {
            throw new MpiException(
                    MpiException.Reason.TOPOLOGY, ranks + " ranks cannot form the parts " + Arrays.toString(fixed));
        }
        for (int factor : primeFactors(left).reversed()) {
            int longest = IntStream.range(0, shape.length)
                    .filter(axis -> fixed[axis] == 0)
                    .reduce((a, b) -> (double) shape[b] / parts[b] > (double) shape[a] / parts[a] ? b : a)
                    .orElseThrow();
            parts[longest] *= factor;
        }
        return parts;
    }

    public boolean isSplitAs(Decomposition other) {
        return axes.size() == other.axes.size()
                && IntStream.range(0, axes.size())
                        .allMatch(axis -> axes.get(axis).isSplitAs(other.axes.get(axis)));
    }

    public int[] partsOf(int rank) {
        int[] parts = new int[axes.size()];
        for (int axis = axes.size() - 1, rest = rank;
                axis >= 0;
                rest /= axes.get(axis--).parts()) {
            parts[axis] = rest % axes.get(axis).parts();
        }
        return parts;
    }

    public int rankOf(IntUnaryOperator partOnAxis) {
        int rank = 0;
        for (int axis = 0; axis < axes.size(); axis++) {
            rank = rank * axes.get(axis).parts() + partOnAxis.applyAsInt(axis);
        }
        return rank;
    }

    public Box boxOf(int rank) {
        int[] parts = partsOf(rank);
        return new Box(
                each(axis -> axes.get(axis).start(parts[axis])),
                each(axis -> axes.get(axis).end(parts[axis])));
    }

    /** Returns a rank's ghosts. The boxes from one owner are in the same order as in its {@link #ghostsOwnedBy}. */
    public List<Ghosts> ghostsHeldBy(int rank) {
        int[] parts = partsOf(rank);
        return combine(axis -> axes.get(axis).runsHeldBy(parts[axis]));
    }

    /** Returns the ghosts that mirror a rank's cells. */
    public List<Ghosts> ghostsOwnedBy(int rank) {
        int[] parts = partsOf(rank);
        return combine(axis -> axes.get(axis).runsOwnedBy(parts[axis]));
    }

    /** Takes one run from each axis, in every way that gives a box of ghosts. */
    private List<Ghosts> combine(IntFunction<List<Axis.Run>> runsOnAxis) {
        List<List<Axis.Run>> choices = List.of(List.of());
        for (int axis = 0; axis < axes.size(); axis++) {
            List<Axis.Run> runs = runsOnAxis.apply(axis);
            choices = choices.stream()
                    .flatMap(chosen -> runs.stream()
                            .map(run -> Stream.concat(chosen.stream(), Stream.of(run))
                                    .toList()))
                    .filter(chosen -> hasCorners || ghostAxes(chosen) <= 1)
                    .toList();
        }
        return choices.stream()
                .filter(runs -> ghostAxes(runs) > 0)
                .map(this::ghostsOf)
                .toList();
    }

    private Ghosts ghostsOf(List<Axis.Run> runs) {
        return new Ghosts(
                rankOf(axis -> runs.get(axis).holder()),
                boxOf(runs, Axis.Run::start),
                rankOf(axis -> runs.get(axis).owner()),
                boxOf(runs, Axis.Run::ownedStart));
    }

    private Box boxOf(List<Axis.Run> runs, ToLongFunction<Axis.Run> start) {
        return new Box(
                each(axis -> start.applyAsLong(runs.get(axis))),
                each(axis -> start.applyAsLong(runs.get(axis)) + runs.get(axis).count()));
    }

    private long[] each(IntToLongFunction ofAxis) {
        return IntStream.range(0, axes.size()).mapToLong(ofAxis).toArray();
    }

    private static long ghostAxes(List<Axis.Run> runs) {
        return runs.stream().filter(Axis.Run::isGhost).count();
    }

    private static List<Integer> primeFactors(int number) {
        List<Integer> factors = new ArrayList<>();
        for (int factor = 2, rest = number; rest > 1; factor++) {
            for (; rest % factor == 0; rest /= factor) {
                factors.add(factor);
            }
        }
        return factors;
    }
}
