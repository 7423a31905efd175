package jmpi.ucx;

import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.TransportOptions;

/** Opens the UCX transport. */
public final class UcxProvider implements NetworkTransport.Provider {
    private static final String TRANSPORTS =
            System.getenv().getOrDefault("UCX_TLS", "").strip().toLowerCase(Locale.ROOT);

    @Override
    public String name() {
        return "ucx";
    }

    @Override
    public Optional<String> whyUnsuited() {
        if (TRANSPORTS.matches("(self,)?tcp(,self)?")) {
            return Optional.of("");
        }
        return isDemanded() ? Optional.empty() : Fabric.whyNoDevice(Fabric.RDMA_DEVICES);
    }

    /** A list that only excludes transports chooses none. */
    @Override
    public boolean isDemanded() {
        return !TRANSPORTS.isEmpty() && !TRANSPORTS.startsWith("^") && !TRANSPORTS.equals("all");
    }

    @Override
    public NetworkTransport open(
            Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
            throws IOException {
        Fabric fabric = Fabric.open(options, processes.size());
        try {
            if (fabric.rdma().isEmpty() && !options.allowsUcxSockets() && !isDemanded()) {
                throw new IOException(fabric.fallbackReason().orElse(""));
            }
            return new UcxTransport(job, processes, fabric, resources);
        } catch (IOException e) {
            fabric.context().close();
            throw e;
        }
    }

    @Override
    public Optional<NetworkTransport.Findings> probe(TransportOptions options) throws IOException {
        Fabric fabric = Fabric.open(options, 2);
        fabric.context().close();
        return Optional.of(
                new NetworkTransport.Findings(fabric.ucx().version(), fabric.transports(), fabric.fallbackReason()));
    }
}
