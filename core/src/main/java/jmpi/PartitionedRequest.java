package jmpi;

import jmpi.internal.comm.Partitions;
import jmpi.internal.startup.runtime.CallGuard;

/**
 * One side of a partitioned send: a persistent message whose equal parts leave one by one, as threads finish them. A
 * send matches the receive with the same tag that was made in the same order, and no ordinary one. Both buffers must
 * have the same length, but may have different numbers of partitions.
 */
public final class PartitionedRequest extends PersistentRequest {
    private final Partitions partitions;

    private PartitionedRequest(CallGuard guard, Type type, Partitions partitions) {
        super(guard, type, partitions);
        this.partitions = partitions;
    }

    static PartitionedRequest of(Communicator comm, boolean sends, Buf buffer, int count, int partner, int tag) {
        return comm.guard.call(() -> new PartitionedRequest(
                comm.guard, buffer.type(), new Partitions(comm.impl, sends, buffer.descriptor(), count, partner, tag)));
    }

    /** {@code MPI_Start}: begins a round, in which the sender marks each partition as ready once. */
    @Override
    public PartitionedRequest start() {
        super.start();
        return this;
    }

    /** {@code MPI_Pready}: sends a partition, which must then be left alone until the request is complete. */
    public void ready(int partition) {
        guard.run(() -> partitions.ready(partition));
    }

    /**
     * {@code MPI_Parrived}: advances transfers without waiting, and tells whether a partition of the receive can be
     * read.
     */
    public boolean hasArrived(int partition) {
        return guard.call(() -> partitions.hasArrived(partition));
    }
}
