package jmpi.internal.transport.routing;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.transport.registration.ArrayPins;
import jmpi.internal.transport.registration.NoRdmaDevice;
import jmpi.internal.transport.registration.RegisteredWrites;
import jmpi.internal.transport.registration.RegistrationCache;
import jmpi.internal.transport.spi.HostMemory;
import jmpi.internal.transport.spi.HostTransport;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.RdmaDevice;
import jmpi.internal.transport.spi.RemoteWrites;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/** All of one rank's ways to its peers. A job on one host has no network until it meets ranks on another. */
public final class Transports {
    /** Opens the network of a rank that began without one. */
    public interface NetworkOpener {
        /** Calls {@link #useNetwork}. */
        void openNetwork(Transports transports) throws IOException;
    }

    /** Runs when the network has disconnected, since until then a peer may reach an array. */
    private final class PinRelease implements AutoCloseable {
        @Override
        public void close() {
            pins.close();
            if (cache != null) {
                cache.releasePins();
            }
        }
    }

    private final ProcessTable processes;
    private final HostTransport host;
    private final HostMemory hostMemory;
    private final RoutedTransport transport;
    private final RoutedWrites writes;
    private final Counters counters = new Counters();
    private final RankResources resources;
    private final ArrayPins pins;

    private @Nullable RegistrationCache cache;
    public @Nullable NetworkOpener networkOpener;

    /** Says why the network is TCP, if RDMA was tried. */
    public Optional<String> fallbackReason = Optional.empty();

    private Transports(ProcessTable processes, HostTransport host, ArrayPins pins, RankResources resources) {
        this.processes = processes;
        this.host = host;
        this.hostMemory = host.hostMemory();
        this.transport = new RoutedTransport(processes, host);
        this.writes = new RoutedWrites(processes, host.remoteWrites());
        this.resources = resources;
        this.pins = pins;
        resources.closeWithRank(new PinRelease());
    }

    public static Transports local(ProcessTable processes, HostTransport host, RankResources resources) {
        return new Transports(processes, host, new ArrayPins(true, ArrayPins.IDLE_NS), resources);
    }

    public static Transports routed(
            ProcessTable processes,
            HostTransport host,
            NetworkTransport network,
            long pinBudgetBytes,
            int maxEntries,
            ArrayPins pins,
            RankResources resources) {
        Transports transports = new Transports(processes, host, pins, resources);
        transports.useNetwork(network, pinBudgetBytes, maxEntries);
        return transports;
    }

    public void useNetwork(NetworkTransport network, long pinBudgetBytes, int maxEntries) {
        RdmaDevice device = Objects.requireNonNullElseGet(network.device(), NoRdmaDevice::new);
        cache = new RegistrationCache(device, pinBudgetBytes, network.device() == null ? 0 : maxEntries, counters);
        writes.remote = network.writes() instanceof RemoteWrites own ? own : new RegisteredWrites(device, cache);
        transport.network = network;
    }

    public ProcessTable processes() {
        return processes;
    }

    public Transport transport() {
        return transport;
    }

    public HostTransport hostTransport() {
        return host;
    }

    public @Nullable NetworkTransport network() {
        return transport.network;
    }

    public HostMemory host() {
        return hostMemory;
    }

    public RemoteWrites writes() {
        return writes;
    }

    /** Returns null if there is no network. */
    public @Nullable RegistrationCache cache() {
        return cache;
    }

    public ArrayPins pins() {
        return pins;
    }

    public Counters counters() {
        return counters;
    }

    public RankResources resources() {
        return resources;
    }

    /** Describes the transports in use. */
    public List<String> transports() {
        if (!(transport.network instanceof NetworkTransport network)) {
            return List.of(host.describe());
        }
        boolean hasLocalPeer = IntStream.range(0, processes.size())
                .anyMatch(peer -> peer != processes.self() && processes.isKnown(peer) && processes.isLocal(peer));
        return hasLocalPeer ? List.of(host.describe(), network.describe()) : List.of(network.describe());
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
