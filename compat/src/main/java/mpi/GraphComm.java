package mpi;

import jmpi.DistGraphComm;

/** Open MPI's communicator with a graph, which may be distributed. */
public final class GraphComm extends Intracomm {
    private final boolean isWeighted;

    GraphComm(Errors errors, boolean isWeighted) {
        super(errors);
        this.isWeighted = isWeighted;
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public GraphComm dup() {
        return (GraphComm) super.dup();
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public GraphComm iDup() {
        return (GraphComm) super.iDup();
    }

    /** {@code MPI_Comm_dup_with_info}. */
    @Override
    public GraphComm dupWithInfo(Info info) {
        return (GraphComm) super.dupWithInfo(info);
    }

    /** {@code MPI_Graph_get}. */
    public GraphParms getDims() {
        return errors.call(() -> Topologies.describe(wholeGraph()));
    }

    /** {@code MPI_Graph_neighbors}. */
    public int[] getNeighbors(int rank) {
        return errors.call(() -> wholeGraph().neighborsOf(rank));
    }

    /** {@code MPI_Dist_graph_neighbors}. */
    public DistGraphNeighbors getDistGraphNeighbors() {
        return errors.call(() -> {
            if (core() instanceof DistGraphComm graph) {
                return new DistGraphNeighbors(graph, isWeighted);
            }
            throw new MPIException(MPI.ERR_TOPOLOGY, "the graph is not distributed; call getNeighbors");
        });
    }

    /** {@code MPI_Graph_map}. */
    public int map(int[] index, int[] edges) {
        return errors.call(() -> Topologies.placeAmong(toJmpi(), index.length));
    }

    @Override
    Comm blank(Errors own) {
        return new GraphComm(own, isWeighted);
    }

    private jmpi.GraphComm wholeGraph() {
        if (core() instanceof jmpi.GraphComm graph) {
            return graph;
        }
        throw new MPIException(MPI.ERR_TOPOLOGY, "the graph is distributed; call getDistGraphNeighbors");
    }
}
