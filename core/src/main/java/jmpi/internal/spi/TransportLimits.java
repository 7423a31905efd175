package jmpi.internal.spi;

import java.util.OptionalLong;

/** What the user's settings allow a transport. An empty value leaves the choice to it. */
public record TransportLimits(OptionalLong maxSharedBytes) {}
