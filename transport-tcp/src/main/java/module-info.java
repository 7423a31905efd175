import org.jspecify.annotations.NullMarked;

/** The transport between hosts without RDMA, on the JDK's sockets. */
@NullMarked
module jmpi.tcp {
    requires static org.jspecify;
    requires jmpi;
    requires jmpi.ffi;

    provides jmpi.internal.transport.spi.NetworkTransport.Provider with
            jmpi.tcp.TcpProvider;
}
