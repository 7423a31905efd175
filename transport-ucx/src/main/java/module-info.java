import org.jspecify.annotations.NullMarked;

/** The transport between hosts, on UCX. */
@NullMarked
module jmpi.ucx {
    requires static org.jspecify;
    requires jmpi;
    requires jmpi.ffi;

    provides jmpi.internal.transport.spi.NetworkTransport.Provider with
            jmpi.ucx.UcxProvider;
}
