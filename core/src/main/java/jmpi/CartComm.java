package jmpi;

import jmpi.internal.comm.CartTopology;
import jmpi.internal.comm.CommImpl;

/**
 * A communicator whose ranks form a grid. A rank's neighbours are, for each dimension in turn, the one below and the
 * one above; past an edge that does not wrap they are {@link #NULL_RANK}.
 */
public final class CartComm extends TopologyComm {
    /**
     * The two partners in a shift, either of which may be {@link #NULL_RANK}.
     *
     * @param source the rank whose data moves to this one
     * @param dest the rank that this one's data moves to
     */
    public record Shift(int source, int dest) {}

    private final CartTopology grid;

    CartComm(Mpi mpi, CommImpl impl) {
        super(mpi, impl);
        this.grid = (CartTopology) topology;
    }

    /**
     * {@code MPI_Dims_create}: returns the shape of a grid of exactly so many ranks: {@code dims} with its zeros
     * replaced by falling numbers that are as close to each other as can be.
     */
    public static int[] balancedDims(int ranks, int... dims) {
        return CartTopology.balance(ranks, dims);
    }

    /** {@code MPI_Cart_get}: returns the number of ranks along each dimension. */
    public int[] dims() {
        return grid.dims.clone();
    }

    /** {@code MPI_Cart_get}: returns whether each dimension wraps round. */
    public boolean[] periodic() {
        return grid.periodic.clone();
    }

    /** {@code MPI_Cart_get}: returns this rank's coordinates. */
    public int[] coords() {
        return grid.coordsOf(rank());
    }

    /** {@code MPI_Cart_coords}: returns a rank's coordinates. */
    public int[] coordsOf(int rank) {
        return guard.call(() -> grid.coordsOf(rank));
    }

    /**
     * {@code MPI_Cart_rank}: returns the rank at the given coordinates, which may be any numbers in dimensions that
     * wrap.
     */
    public int rankOf(int... coords) {
        return guard.call(() -> grid.rankOf(coords));
    }

    /**
     * {@code MPI_Cart_shift}: returns this rank's partners when all data moves by {@code distance} along a dimension.
     */
    public Shift shift(int dim, int distance) {
        return guard.call(
                () -> new Shift(grid.shifted(rank(), dim, -(long) distance), grid.shifted(rank(), dim, distance)));
    }

    /**
     * {@code MPI_Cart_sub}: collectively cuts the grid into slices that have only the kept dimensions, and returns this
     * rank's.
     */
    public CartComm sub(boolean... kept) {
        return guard.call(() -> new CartComm(mpi, factory().cartSub(grid, kept)));
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public CartComm dup() {
        return Communicators.duplicate(this, CartComm::new);
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public ValueRequest<CartComm> idup() {
        return Communicators.startDuplicate(this, CartComm::new);
    }
}
