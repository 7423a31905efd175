import org.jspecify.annotations.NullMarked;

/** The shared-memory transport. */
@NullMarked
module jmpi.shm {
    requires static org.jspecify;
    requires jmpi;
    requires jmpi.ffi;

    provides jmpi.internal.transport.spi.HostTransport.Provider with
            jmpi.shm.ShmProvider;
}
