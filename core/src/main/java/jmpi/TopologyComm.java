package jmpi;

import static java.util.Objects.requireNonNull;
import static jmpi.internal.coll.CollectiveCall.NO_ROOT;

import java.util.List;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.Topology;

/**
 * What the three communicators with a topology share. It is not public, so each one's Javadoc shows these calls as its
 * own.
 */
abstract sealed class TopologyComm extends Comm permits CartComm, GraphComm, DistGraphComm {
    final Topology topology;

    TopologyComm(Mpi mpi, CommImpl impl) {
        super(mpi, impl);
        this.topology = requireNonNull(impl.topology);
    }
    /**
     * {@code MPI_Dist_graph_neighbors}: returns the ranks that neighbourhood collectives receive from, in the order of
     * their blocks.
     */
    public int[] sources() {
        return topology.neighborsOf(rank()).sources();
    }

    /**
     * {@code MPI_Dist_graph_neighbors}: returns the ranks that neighbourhood collectives send to, in the order of their
     * blocks.
     */
    public int[] destinations() {
        return topology.neighborsOf(rank()).destinations();
    }

    /**
     * {@code MPI_Neighbor_allgather}: sends the buffer to every destination, and receives one of equal blocks from each
     * source. The block of a {@link #NULL_RANK} stays as it is.
     */
    public void neighborAllGather(Buf send, Buf recv) {
        call(CollectiveVariant.NEIGHBOR_ALLGATHER, send, null, recv, null, null, NO_ROOT);
    }

    /** {@code MPI_Neighbor_allgatherv}: as {@link #neighborAllGather}, into blocks that vary. */
    public void neighborAllGatherv(Buf send, Buf recv, Blocks blocks) {
        call(CollectiveVariant.NEIGHBOR_ALLGATHER, send, null, recv, requireNonNull(blocks), null, NO_ROOT);
    }

    /**
     * {@code MPI_Neighbor_alltoall}: sends one of equal blocks to each destination, and receives one from each source.
     */
    public void neighborAllToAll(Buf send, Buf recv) {
        call(CollectiveVariant.NEIGHBOR_ALLTOALL, send, null, recv, null, null, NO_ROOT);
    }

    /** {@code MPI_Neighbor_alltoallv}: as {@link #neighborAllToAll}, with blocks that vary. */
    public void neighborAllToAllv(Buf send, Blocks sendBlocks, Buf recv, Blocks recvBlocks) {
        call(
                CollectiveVariant.NEIGHBOR_ALLTOALL,
                send,
                requireNonNull(sendBlocks),
                recv,
                requireNonNull(recvBlocks),
                null,
                NO_ROOT);
    }

    /**
     * {@code MPI_Neighbor_alltoallw}: as {@link #neighborAllToAll}, with a buffer of any type for each neighbour, such
     * as the faces of a grid.
     */
    public void neighborAllToAllw(List<Buf> send, List<Buf> recv) {
        impl.collectives.callEach(true, Buf.descriptorsOf(send), Buf.descriptorsOf(recv));
    }
}
