package mpi;

/** MPJ's communicator with a graph. */
public final class Graphcomm extends Intracomm {
    Graphcomm(Errors errors) {
        super(errors);
    }

    @Override
    public jmpi.GraphComm toJmpi() {
        return (jmpi.GraphComm) core();
    }

    /** {@code MPI_Graph_get}. */
    public GraphParms Get() {
        return Errors.MPJ.call(() -> Topologies.describe(toJmpi()));
    }

    /** {@code MPI_Graph_neighbors}. */
    public int[] Neighbours(int rank) {
        return Errors.MPJ.call(() -> toJmpi().neighborsOf(rank));
    }

    /** {@code MPI_Graph_map}. */
    public int Map(int[] index, int[] edges) {
        return Errors.MPJ.call(() -> Topologies.placeAmong(toJmpi(), index.length));
    }

    @Override
    Comm blank(Errors own) {
        return new Graphcomm(own);
    }
}
