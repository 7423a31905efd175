package jmpi;

import jmpi.internal.comm.CommImpl;

/**
 * A communicator whose ranks form a graph that all of them know. Neighbourhood collectives need every edge to be listed
 * at both its ends.
 */
public final class GraphComm extends TopologyComm {
    GraphComm(Mpi mpi, CommImpl impl) {
        super(mpi, impl);
    }
    /** {@code MPI_Graph_neighbors}: returns a rank's neighbours. */
    public int[] neighborsOf(int rank) {
        return guard.call(() -> topology.neighborsOf(rank).destinations());
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public GraphComm dup() {
        return Communicators.duplicate(this, GraphComm::new);
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public ValueRequest<GraphComm> idup() {
        return Communicators.startDuplicate(this, GraphComm::new);
    }
}
