package jmpi.internal.comm;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.coll.algorithm.Neighbors;

/** The arithmetic of a Cartesian topology. Immutable. */
public final class CartTopology implements Topology {
    public final int[] dims;

    public final boolean[] periodic;

    private final int size;

    public CartTopology(int[] dims, boolean[] periodic, int ranks) {
        this.dims = dims.clone();
        this.periodic = periodic.clone();
        checkLength("periodic", periodic.length);
        long product = 1;
        for (int dim : this.dims) {
            product *= dim;
            if (dim < 1 || product > ranks) {
                throw ArgumentChecks.badTopology("the grid " + Arrays.toString(dims) + " does not fit: "
                        + (dim < 1 ? "every dimension must be at least 1" : "there are only " + ranks + " ranks"));
            }
        }
        this.size = (int) product;
    }

    public static int[] balance(int ranks, int[] wanted) {
        int rest = ranks;
        int free = 0;
        for (int dim : wanted) {
            free += dim == 0 ? 1 : 0;
            rest = dim < 0 || rest % Math.max(1, dim) != 0 ? 0 : rest / Math.max(1, dim);
        }
        if (rest < 1 || (free == 0 && rest != 1)) {
            throw ArgumentChecks.badTopology("the dimensions " + Arrays.toString(wanted) + " do not fit " + ranks
                    + " ranks exactly; give each dimension's length, or 0 to have it chosen, as in balancedDims("
                    + ranks + ", 0, 0) for two");
        }
        int product = rest;
        int[] divisors = IntStream.rangeClosed(1, (int) Math.sqrt(product))
                .filter(divisor -> product % divisor == 0)
                .flatMap(divisor -> IntStream.of(divisor, product / divisor))
                .sorted()
                .toArray();
        Deque<Integer> factors = new ArrayDeque<>();
        factor(product, free, product, divisors, factors);
        return IntStream.of(wanted)
                .map(dim -> dim > 0 ? dim : factors.isEmpty() ? 1 : factors.pop())
                .toArray();
    }

    public int size() {
        return size;
    }

    public int[] coordsOf(int rank) {
        int rest = ArgumentChecks.checkRank("rank", rank, size);
        int[] coords = new int[dims.length];
        for (int dim = dims.length - 1; dim >= 0; dim--) {
            coords[dim] = rest % dims[dim];
            rest /= dims[dim];
        }
        return coords;
    }

    public int rankOf(int[] coords) {
        checkLength("coords", coords.length);
        int rank = 0;
        for (int dim = 0; dim < dims.length; dim++) {
            if (isOutside(dim, coords[dim])) {
                throw ArgumentChecks.outOfRange(
                        MpiException.Reason.TOPOLOGY, "coords[" + dim + "]", coords[dim], 0, dims[dim] - 1L);
            }
            rank = rank * dims[dim] + Math.floorMod(coords[dim], dims[dim]);
        }
        return rank;
    }

    public int shifted(int rank, int dim, long distance) {
        if (dim < 0 || dim >= dims.length) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.TOPOLOGY, "dim", dim, 0, dims.length - 1L);
        }
        int[] coords = coordsOf(rank);
        if (isOutside(dim, coords[dim] + distance)) {
            return Ranks.NULL_RANK;
        }
        coords[dim] = Math.floorMod(coords[dim] + distance, dims[dim]);
        return rankOf(coords);
    }

    @Override
    public Neighbors neighborsOf(int rank) {
        int[] around = new int[2 * dims.length];
        Arrays.setAll(around, i -> shifted(rank, i / 2, i % 2 == 0 ? -1 : 1));
        return new Neighbors(around, around, true);
    }

    CartTopology keeping(boolean[] kept) {
        checkLength("kept", kept.length);
        int[] which = IntStream.range(0, dims.length).filter(dim -> kept[dim]).toArray();
        boolean[] wraps = new boolean[which.length];
        for (int i = 0; i < which.length; i++) {
            wraps[i] = periodic[which[i]];
        }
        return new CartTopology(IntStream.of(which).map(dim -> dims[dim]).toArray(), wraps, size);
    }

    /**
     * Splits {@code product} into at most {@code count} factors in descending order, each as small as possible. Factors
     * of 1 are left out.
     */
    private static boolean factor(int product, int count, int largest, int[] divisors, Deque<Integer> factors) {
        if (product == 1 || count == 0) {
            return product == 1;
        }
        for (int first : divisors) {
            if (first > largest) {
                break;
            }
            boolean canReach = Math.pow(first, count) >= product;
            if (canReach && product % first == 0 && factor(product / first, count - 1, first, divisors, factors)) {
                factors.push(first);
                return true;
            }
        }
        return false;
    }

    private boolean isOutside(int dim, long coordinate) {
        return !periodic[dim] && (coordinate < 0 || coordinate >= dims[dim]);
    }

    private void checkLength(String name, int length) {
        if (length != dims.length) {
            throw ArgumentChecks.badTopology(
                    name + " has " + length + " entries, but the grid has " + dims.length + " dimensions");
        }
    }
}
