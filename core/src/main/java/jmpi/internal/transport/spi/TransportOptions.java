package jmpi.internal.transport.spi;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the settings and the host allow a transport.
 *
 * @param maxSharedBytes the limit of this rank's shared heap
 * @param ucxHome the prefix of the UCX to load instead of the system's
 */
public record TransportOptions(
        long maxSharedBytes, PinBudget pinBudget, Optional<Path> ucxHome, List<String> interfaces) {}
