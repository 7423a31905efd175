package jmpi.internal.transport;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.registration.RegisteredWrites;
import jmpi.internal.registration.RegistrationCache;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.NetworkTransport;
import jmpi.internal.spi.RankResources;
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
public record Transports(
        ProcessTable processes,
        Transport transport,
        HostMemory host,
        RemoteWrites writes,
        @Nullable RegistrationCache cache,
        Counters counters,
        List<String> transports,
        RankResources resources) {

    /** A job on one host uses its transport directly, and pays nothing for routing. */
    public static Transports local(ProcessTable processes, HostTransport host, RankResources resources) {
        return new Transports(
                processes,
                host,
                host.hostMemory(),
                host.remoteWrites(),
                null,
                new Counters(),
                List.of(host.describe()),
                resources);
    }

    public static Transports routed(
            ProcessTable processes,
            HostTransport host,
            NetworkTransport network,
            long pinBudgetBytes,
            int maxEntries,
            RankResources resources) {
        Counters counters = new Counters();
        RegistrationCache cache = new RegistrationCache(network.device(), pinBudgetBytes, maxEntries, counters);
        List<String> inUse = new ArrayList<>(List.of(network.describe()));
        for (int peer = 0; peer < processes.size(); peer++) {
            if (peer != processes.self() && processes.isLocal(peer)) {
                inUse.addFirst(host.describe());
                break;
            }
        }
        return new Transports(
                processes,
                new RoutedTransport(processes, host, network),
                host.hostMemory(),
                new RoutedWrites(processes, host.remoteWrites(), new RegisteredWrites(network.device(), cache)),
                cache,
                counters,
                List.copyOf(inUse),
                resources);
    }

    public Arena arena() {
        return resources.arena();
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
