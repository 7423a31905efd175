package jmpi.tcp;

import java.io.IOException;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.TransportOptions;

/** Opens the TCP transport. */
public final class TcpProvider implements NetworkTransport.Provider {
    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public NetworkTransport open(
            Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
            throws IOException {
        try {
            return new TcpTransport(job, processes, options, resources);
        } catch (MpiException badInterface) {
            // The interface may be missing on some hosts only. The ranks agree on an IOException, and one reports it.
            throw new IOException(badInterface.getMessage(), badInterface);
        }
    }
}
