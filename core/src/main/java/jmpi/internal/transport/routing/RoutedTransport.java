package jmpi.internal.transport.routing;

import java.util.concurrent.locks.Lock;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Endpoint;
import jmpi.internal.transport.spi.ForeignProgress;
import jmpi.internal.transport.spi.HostTransport;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/** Shared memory to the ranks of this host, and the network, once there is one, to the others. */
final class RoutedTransport implements Transport {
    private final ProcessTable processes;
    private final HostTransport host;

    @Nullable
    NetworkTransport network;

    RoutedTransport(ProcessTable processes, HostTransport host) {
        this.processes = processes;
        this.host = host;
    }

    @Override
    public int maxPayloadBytes(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.maxPayloadBytes() : host.maxPayloadBytes(peer);
    }

    @Override
    public int maxFragmentBytes(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.maxFragmentBytes() : host.maxFragmentBytes(peer);
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        return (network == null || processes.isLocal(peer))
                ? host.trySend(peer, control, subject, payload, offset, bytes)
                : network.trySend(peer, control, subject, payload, offset, bytes);
    }

    @Override
    public @Nullable Endpoint endpoint(int peer) {
        return networkTo(peer) == null ? host.endpoint(peer) : null;
    }

    @Override
    public boolean poll(PacketSink sink) {
        // Both are polled every time, so that a flood on one cannot starve the other.
        boolean moved = host.poll(sink);
        return (network != null && network.poll(sink)) || moved;
    }

    @Override
    public void arm() {
        host.arm();
    }

    @Override
    public void sleep(long wantedNs) {
        long timeoutNs = Math.min(wantedNs, ForeignProgress.poll());
        if (!(network instanceof NetworkTransport far)) {
            host.sleep(timeoutNs);
            return;
        }
        int descriptor = far.prepareToSleep();
        if (descriptor != NetworkTransport.STAY_AWAKE) {
            host.sleep(Math.min(timeoutNs, far.maxSleepNs()), descriptor);
        }
        far.afterSleep();
    }

    @Override
    public void sleep(long wantedNs, Lock lock) {
        long timeoutNs = Math.min(wantedNs, ForeignProgress.poll());
        if (!(network instanceof NetworkTransport far)) {
            host.sleep(timeoutNs, lock);
            return;
        }
        int descriptor = far.prepareToSleep();
        lock.unlock();
        try {
            if (descriptor != NetworkTransport.STAY_AWAKE) {
                host.sleep(Math.min(timeoutNs, far.maxSleepNs()), descriptor);
            }
        } finally {
            lock.lock();
        }
        far.afterSleep();
    }

    @Override
    public boolean haveLeft(int peer) {
        return network == null || processes.isLocal(peer) || network.haveLeft(peer);
    }

    @Override
    public @Nullable String whyGone(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.whyGone(peer) : host.whyGone(peer);
    }

    @Override
    public boolean mayHoldOwnPackets() {
        return host.mayHoldOwnPackets();
    }

    @Override
    public boolean isKnownGone(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.isKnownGone(peer) : host.isKnownGone(peer);
    }

    @Override
    public boolean hasDied(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.hasDied(peer) : host.hasDied(peer);
    }

    @Override
    public boolean mayHaveDied(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.mayHaveDied(peer) : host.mayHaveDied(peer);
    }

    @Override
    public boolean mayStillDeliver(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.mayStillDeliver(peer) : host.mayStillDeliver(peer);
    }

    @Override
    public boolean hasEndedCleanly(int peer) {
        return networkTo(peer) instanceof NetworkTransport far ? far.hasEndedCleanly(peer) : host.hasEndedCleanly(peer);
    }

    @Override
    public void release(int peer) {
        if (networkTo(peer) instanceof NetworkTransport far) {
            far.release(peer);
        } else {
            host.release(peer);
        }
    }

    @Override
    public void close() {
        if (network != null) {
            network.close();
        }
        host.close();
    }

    /** Returns null for a peer on this host. */
    private @Nullable NetworkTransport networkTo(int peer) {
        return network == null || processes.isLocal(peer) ? null : network;
    }
}
