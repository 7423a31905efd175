package jmpi.internal.transport.spi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What the settings and the host allow a transport.
 *
 * @param maxSharedBytes the limit of this rank's shared heap
 * @param ucxHome the prefix of the UCX to load instead of the system's
 * @param linkTimeout how long another host may be silent, unless the launcher says otherwise
 * @param allowsUcxSockets whether UCX may run without RDMA, over sockets that admit anybody
 */
public record TransportOptions(
        long maxSharedBytes,
        PinBudget pinBudget,
        Optional<Path> ucxHome,
        List<String> interfaces,
        Duration linkTimeout,
        boolean allowsUcxSockets) {}
