package jmpi.internal.spi;

import java.io.IOException;

/** Opens one kind of transport. Providers are found by {@link java.util.ServiceLoader}. */
public interface TransportProvider {
    /** The name that {@code JMPI_TRANSPORT} selects this provider by. */
    String name();

    /** Connects this rank to the job. Every rank calls it, so it may use {@link Bootstrap#barrier}. */
    Transport open(Bootstrap job, TransportLimits limits) throws IOException;
}
