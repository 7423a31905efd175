package mpi;

/** MPJ's communicator with a grid. */
public final class Cartcomm extends Intracomm {
    Cartcomm(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Dims_create}: replaces the zeros in {@code dims}. */
    public static void Dims_create(int nnodes, int[] dims) {
        Errors.MPJ.run(() -> Topologies.fillDims(nnodes, dims));
    }

    @Override
    public jmpi.CartComm toJmpi() {
        return (jmpi.CartComm) core();
    }

    /** {@code MPI_Cart_get}. */
    public CartParms Get() {
        return Errors.MPJ.call(() -> new CartParms(toJmpi()));
    }

    /** {@code MPI_Cart_rank}. */
    public int Rank(int[] coords) {
        return Errors.MPJ.call(() -> Topologies.rankAt(toJmpi(), coords));
    }

    /** {@code MPI_Cart_coords}. */
    public int[] Coords(int rank) {
        return Errors.MPJ.call(() -> toJmpi().coordsOf(rank));
    }

    /** {@code MPI_Cart_shift}. */
    public ShiftParms Shift(int direction, int disp) {
        return Errors.MPJ.call(() -> new ShiftParms(toJmpi().shift(direction, disp)));
    }

    /** {@code MPI_Cart_sub}. */
    public Cartcomm Sub(boolean[] remainDims) {
        return child(Cartcomm::new, Errors.MPJ.call(() -> Topologies.slice(toJmpi(), remainDims)));
    }

    /** {@code MPI_Cart_map}. */
    public int Map(int[] dims, boolean[] periods) {
        return Errors.MPJ.call(() -> Topologies.placeInGrid(toJmpi(), dims));
    }

    @Override
    Comm blank(Errors own) {
        return new Cartcomm(own);
    }
}
