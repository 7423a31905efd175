package jmpi.ucx;

import java.io.IOException;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.TransportOptions;

/** Opens the UCX transport. */
public final class UcxProvider implements NetworkTransport.Provider {
    @Override
    public NetworkTransport open(
            Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
            throws IOException {
        Fabric fabric = Fabric.open(options, processes.size());
        try {
            return new UcxTransport(job, processes, fabric, resources);
        } catch (IOException e) {
            fabric.context().close();
            throw e;
        }
    }

    @Override
    public NetworkTransport.Findings probe(TransportOptions options) throws IOException {
        Fabric fabric = Fabric.open(options, 2);
        fabric.context().close();
        return new NetworkTransport.Findings(fabric.ucx().version(), fabric.transports(), fabric.fallbackReason());
    }
}
