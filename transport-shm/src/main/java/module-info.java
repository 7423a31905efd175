import org.jspecify.annotations.NullMarked;

/** The shared-memory transport. */
@NullMarked
module jmpi.shm {
    requires static org.jspecify;
    requires jdk.management;
    requires jmpi;
    requires jmpi.ffi;

    provides jmpi.internal.spi.TransportProvider with
            jmpi.shm.ShmProvider;
}
