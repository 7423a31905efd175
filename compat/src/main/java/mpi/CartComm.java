package mpi;

/** Open MPI's communicator with a grid. */
public final class CartComm extends Intracomm {
    CartComm(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Dims_create}: replaces the zeros in {@code dims}. */
    public static void createDims(int nnodes, int[] dims) {
        Errors.WORLD.run(() -> Topologies.fillDims(nnodes, dims));
    }

    @Override
    public jmpi.CartComm toJmpi() {
        return (jmpi.CartComm) core();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public CartComm dup() {
        return (CartComm) super.dup();
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public CartComm iDup() {
        return (CartComm) super.iDup();
    }

    /** {@code MPI_Comm_dup_with_info}. */
    @Override
    public CartComm dupWithInfo(Info info) {
        return (CartComm) super.dupWithInfo(info);
    }

    /** {@code MPI_Cart_get}. */
    public CartParms getTopo() {
        return errors.call(() -> new CartParms(toJmpi()));
    }

    /** {@code MPI_Cart_rank}. */
    public int getRank(int[] coords) {
        return errors.call(() -> Topologies.rankAt(toJmpi(), coords));
    }

    /** {@code MPI_Cart_coords}. */
    public int[] getCoords(int rank) {
        return errors.call(() -> toJmpi().coordsOf(rank));
    }

    /** {@code MPI_Cart_shift}. */
    public ShiftParms shift(int direction, int disp) {
        return errors.call(() -> new ShiftParms(toJmpi().shift(direction, disp)));
    }

    /** {@code MPI_Cart_sub}. */
    public CartComm sub(boolean[] remainDims) {
        return child(CartComm::new, errors.call(() -> Topologies.slice(toJmpi(), remainDims)));
    }

    /** {@code MPI_Cart_map}. */
    public int map(int[] dims, boolean[] periods) {
        return errors.call(() -> Topologies.placeInGrid(toJmpi(), dims));
    }

    @Override
    Comm blank(Errors own) {
        return new CartComm(own);
    }
}
