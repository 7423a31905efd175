package jmpi;

import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.DistGraphTopology;

/** A communicator whose ranks form a directed graph, of which each knows only its own edges. */
public final class DistGraphComm extends TopologyComm {
    /**
     * An edge between two ranks.
     *
     * @param source where it starts
     * @param destination where it ends
     * @param weight any number from 0, which jmpi keeps for the program
     */
    public record Edge(int source, int destination, int weight) {}

    private final DistGraphTopology graph;

    DistGraphComm(Mpi mpi, CommImpl impl) {
        super(mpi, impl);
        this.graph = (DistGraphTopology) topology;
    }

    /** {@code MPI_Dist_graph_neighbors}: returns the weights of the edges from {@link #sources}. */
    public int[] sourceWeights() {
        return graph.in().weights().clone();
    }

    /** {@code MPI_Dist_graph_neighbors}: returns the weights of the edges to {@link #destinations}. */
    public int[] destinationWeights() {
        return graph.out().weights().clone();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public DistGraphComm dup() {
        return Communicators.duplicate(this, DistGraphComm::new);
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public ValueRequest<DistGraphComm> idup() {
        return Communicators.startDuplicate(this, DistGraphComm::new);
    }
}
