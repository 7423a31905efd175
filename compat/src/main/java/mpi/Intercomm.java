package mpi;

import static java.util.Objects.requireNonNull;

import jmpi.InterComm;

/** A communicator between two groups. */
public final class Intercomm extends Comm {
    Intercomm(Errors errors) {
        super(errors);
    }

    /** Returns core's communicator in this API, with the world's error handler. Freeing either frees both. */
    public static Intercomm fromJmpi(InterComm comm) {
        return MPI.COMM_WORLD.child(Intercomm::new, requireNonNull(comm, "comm"));
    }

    /**
     * {@code MPI_Comm_get_parent}: returns a null communicator unless this job was spawned, and after that one is
     * freed.
     */
    public static Intercomm getParent() {
        return DynamicProcesses.parent();
    }

    @Override
    public InterComm toJmpi() {
        return (InterComm) core();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    /** {@code MPI_Comm_dup}. */
    @Override
    public Intercomm dup() {
        return (Intercomm) super.dup();
    }

    /** {@code MPI_Comm_idup}. */
    @Override
    public Intercomm iDup() {
        return (Intercomm) super.iDup();
    }

    /** {@code MPI_Comm_dup_with_info}. */
    @Override
    public Intercomm dupWithInfo(Info info) {
        return (Intercomm) super.dupWithInfo(info);
    }

    /** {@code MPI_Comm_remote_size}. */
    public int getRemoteSize() {
        return errors.call(this::toJmpi).remoteSize();
    }

    /** {@code MPI_Comm_remote_group}. */
    public Group getRemoteGroup() {
        return new Group(errors.call(this::toJmpi).remoteGroup());
    }

    /** {@code MPI_Intercomm_merge}. */
    public Intracomm merge(boolean high) {
        return child(Intracomm::new, errors.call(() -> toJmpi().merge(high)));
    }

    /** {@code MPI_Comm_remote_size}. */
    public int Remote_size() {
        return Errors.MPJ.call(this::toJmpi).remoteSize();
    }

    /** {@code MPI_Comm_remote_group}. */
    public Group Remote_group() {
        return new Group(Errors.MPJ.call(this::toJmpi).remoteGroup());
    }

    /** {@code MPI_Intercomm_merge}. */
    public Intracomm Merge(boolean high) {
        return child(Intracomm::new, Errors.MPJ.call(() -> toJmpi().merge(high)));
    }

    @Override
    Comm blank(Errors own) {
        return new Intercomm(own);
    }
}
