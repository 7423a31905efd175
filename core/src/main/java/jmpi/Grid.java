package jmpi;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import jmpi.internal.coll.Neighbors;

/** The arithmetic of a Cartesian topology. Immutable. */
final class Grid {
    final int[] dims;
    final boolean[] periodic;
    private final int size;

    Grid(int[] dims, boolean[] periodic, int ranks) {
        this.dims = dims.clone();
        this.periodic = periodic.clone();
        checkLength("periodic", periodic.length);
        long product = 1;
        for (int dim : this.dims) {
            product *= dim;
            if (dim < 1 || product > ranks) {
                throw misfit("the grid " + Arrays.toString(dims) + " does not fit: "
                        + (dim < 1 ? "every dimension must be at least 1" : "there are only " + ranks + " ranks"));
            }
        }
        this.size = (int) product;
    }

    static MpiException misfit(String why) {
        return new MpiException(MpiException.Reason.TOPOLOGY, why);
    }

    static int[] balance(int ranks, int[] wanted) {
        int rest = ranks;
        int free = 0;
        for (int dim : wanted) {
            free += dim == 0 ? 1 : 0;
            rest = dim < 0 || rest % Math.max(1, dim) != 0 ? 0 : rest / Math.max(1, dim);
        }
        if (rest < 1 || (free == 0 && rest != 1)) {
            throw misfit("the dimensions " + Arrays.toString(wanted) + " do not fit " + ranks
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

    int size() {
        return size;
    }

    int[] coordsOf(int rank) {
        int rest = MpiException.checkRank("rank", rank, size);
        int[] coords = new int[dims.length];
        for (int dim = dims.length - 1; dim >= 0; dim--) {
            coords[dim] = rest % dims[dim];
            rest /= dims[dim];
        }
        return coords;
    }

    int rankOf(int[] coords) {
        checkLength("coords", coords.length);
        int rank = 0;
        for (int dim = 0; dim < dims.length; dim++) {
            if (isOutside(dim, coords[dim])) {
                throw MpiException.outOfRange(
                        MpiException.Reason.TOPOLOGY, "coords[" + dim + "]", coords[dim], 0, dims[dim] - 1L);
            }
            rank = rank * dims[dim] + Math.floorMod(coords[dim], dims[dim]);
        }
        return rank;
    }

    int shifted(int rank, int dim, long distance) {
        if (dim < 0 || dim >= dims.length) {
            throw MpiException.outOfRange(MpiException.Reason.TOPOLOGY, "dim", dim, 0, dims.length - 1L);
        }
        int[] coords = coordsOf(rank);
        if (isOutside(dim, coords[dim] + distance)) {
            return Comm.NULL_RANK;
        }
        coords[dim] = Math.floorMod(coords[dim] + distance, dims[dim]);
        return rankOf(coords);
    }

    Neighbors neighborsOf(int rank) {
        int[] around = new int[2 * dims.length];
        Arrays.setAll(around, i -> shifted(rank, i / 2, i % 2 == 0 ? -1 : 1));
        return new Neighbors(around, around, true);
    }

    Grid keeping(boolean[] kept) {
        checkLength("kept", kept.length);
        int[] which = IntStream.range(0, dims.length).filter(dim -> kept[dim]).toArray();
        boolean[] wraps = new boolean[which.length];
        for (int i = 0; i < which.length; i++) {
            wraps[i] = periodic[which[i]];
        }
        return new Grid(IntStream.of(which).map(dim -> dims[dim]).toArray(), wraps, size);
    }

    /** Finds the falling factors whose first is least, then whose second is, and so on. Ones are left out. */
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
            throw misfit(name + " has " + length + " entries, but the grid has " + dims.length + " dimensions");
        }
    }
}
