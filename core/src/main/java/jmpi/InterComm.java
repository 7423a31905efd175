package jmpi;

import java.util.Optional;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.InterCommFactory;

/**
 * A communicator between two groups. {@link #rank} and {@link #size} describe this process's own group; every rank that
 * a call names, and every block of a collective, belongs to the other.
 *
 * <p>A collective gives each group the other's data. In one with a root, the root passes {@link #ROOT}, the rest of its
 * group passes {@link #NULL_RANK}, and the other group passes the root's rank. Buffers that a rank does not need are
 * ignored. The blocks of a {@link #reduceScatter} are those of the own group.
 */
public final class InterComm extends Communicator {
    /** {@code MPI_ROOT}: what the root of a collective passes as the root. */
    public static final int ROOT = Ranks.ROOT;

    InterComm(Mpi mpi, CommImpl impl) {
        super(mpi, impl);
    }

    /** {@code MPI_Comm_remote_size}: returns the number of ranks in the other group. */
    public int remoteSize() {
        return impl.context.size();
    }

    /** {@code MPI_Comm_remote_group}: returns the other group. */
    public Group remoteGroup() {
        return peerGroup();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public InterComm dup() {
        return Communicators.duplicate(this, InterComm::new);
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public ValueRequest<InterComm> idup() {
        return Communicators.startDuplicate(this, InterComm::new);
    }

    /** {@code MPIX_Comm_shrink}. It throws if no rank of the other group is left. */
    @Override
    public InterComm shrink() {
        return Communicators.shrink(this, InterComm::new);
    }

    /** {@code MPIX_Comm_ishrink}. */
    @Override
    public ValueRequest<InterComm> ishrink() {
        return Communicators.startShrink(this, InterComm::new);
    }

    /**
     * {@code MPI_Intercomm_merge}: collectively makes one group of the two, each in its order.
     *
     * @param high whether this rank's group comes second; if both groups say the same, jmpi chooses
     */
    public Comm merge(boolean high) {
        return guard.call(() -> new Comm(mpi, InterCommFactory.merge(impl, high)));
    }

    /**
     * {@code MPI_Comm_split}: as {@link Comm#split}, in both groups at once. A rank whose color the other group lacks
     * gets nothing.
     */
    public Optional<InterComm> split(int color, int key) {
        return Communicators.createOnSome(this, InterComm::new, () -> InterCommFactory.split(impl, color, key));
    }

    /**
     * {@code MPI_Comm_create}: collectively joins a part of each group, which all its ranks pass. Only the parts'
     * members get a result.
     */
    public Optional<InterComm> create(Group part) {
        return Communicators.createOnSome(this, InterComm::new, () -> InterCommFactory.create(impl, part.members));
    }

    @Override
    public String toString() {
        return "InterComm[rank " + rank() + " of " + size() + ", facing " + remoteSize() + "]";
    }
}
