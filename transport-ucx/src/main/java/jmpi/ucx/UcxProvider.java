package jmpi.ucx;

import java.io.IOException;
import jmpi.internal.spi.Bootstrap;
import jmpi.internal.spi.NetworkTransport;
import jmpi.internal.spi.Placement;
import jmpi.internal.spi.TransportOptions;

/** Opens the UCX transport. */
public final class UcxProvider implements NetworkTransport.Provider {
    @Override
    public NetworkTransport open(Bootstrap job, Placement placement, TransportOptions options) throws IOException {
        return new UcxTransport(job, placement, Fabric.open(options, job.size()));
    }
}
