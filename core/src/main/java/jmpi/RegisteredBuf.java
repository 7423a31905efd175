package jmpi;

import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.transport.registration.ExplicitRegistration;

/**
 * Native memory that {@link Mpi#register} has made known to the network. The memory must stay allocated until this
 * buffer is closed and its requests are complete: a device writes to it whether or not its {@code Arena} is open.
 */
public final class RegisteredBuf extends Buf implements AutoCloseable {
    private final RankRuntime runtime;
    private final ExplicitRegistration reservation;

    RegisteredBuf(RankRuntime runtime, ExplicitRegistration reservation, BufferDescriptor of) {
        super(new BufferDescriptor(reservation.memory(), of.offset, of.count(), of.type));
        this.runtime = runtime;
        this.reservation = reservation;
    }

    /**
     * Gives the registration up. The buffer then works as the one that it was made from. Closing again does nothing.
     */
    @Override
    public void close() {
        runtime.gate.ifOpen(reservation::close);
    }
}
