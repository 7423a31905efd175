package jmpi.internal.links;

import java.util.ArrayList;
import java.util.List;
import jmpi.internal.pinning.RegisteredWrites;
import jmpi.internal.pinning.RegistrationCache;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.NetworkTransport;
import jmpi.internal.spi.Placement;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.spi.Transport;
import jmpi.internal.stats.Counters;
import org.jspecify.annotations.Nullable;

/**
 * All of one rank's ways to its peers.
 *
 * @param cache null if the job has no network
 * @param transports describes those in use
 */
public record Links(
        Placement placement,
        Transport transport,
        HostMemory host,
        RemoteWrites writes,
        @Nullable RegistrationCache cache,
        Counters counters,
        List<String> transports) {

    /** A job on one host uses its transport directly, and pays nothing for routing. */
    public static Links local(Placement placement, HostTransport host) {
        return new Links(
                placement,
                host,
                host.hostMemory(),
                host.remoteWrites(),
                null,
                new Counters(),
                List.of(host.describe()));
    }

    public static Links routed(
            Placement placement, HostTransport host, NetworkTransport network, long pinBudgetBytes, int maxEntries) {
        Counters counters = new Counters();
        RegistrationCache cache = new RegistrationCache(network.device(), pinBudgetBytes, maxEntries, counters);
        List<String> inUse = new ArrayList<>(List.of(network.describe()));
        for (int peer = 0; peer < placement.size(); peer++) {
            if (peer != placement.self() && placement.isLocal(peer)) {
                inUse.addFirst(host.describe());
                break;
            }
        }
        return new Links(
                placement,
                new RoutedTransport(placement, host, network),
                host.hostMemory(),
                new RoutedWrites(placement, host.remoteWrites(), new RegisteredWrites(network.device(), cache)),
                cache,
                counters,
                List.copyOf(inUse));
    }

    public long[] readCounters() {
        if (cache != null) {
            cache.notePinned();
        }
        return counters.snapshot();
    }

    public void close() {
        if (cache != null) {
            cache.close();
        }
        transport.close();
    }
}
