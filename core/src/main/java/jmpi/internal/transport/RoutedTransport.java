package jmpi.internal.transport;

import java.util.concurrent.locks.Lock;
import jmpi.internal.memory.Memory;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.NetworkTransport;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/** Shared memory to the ranks of this host, and the network to the others. */
record RoutedTransport(ProcessTable processes, HostTransport host, NetworkTransport network) implements Transport {
    @Override
    public int maxPayloadBytes(int peer) {
        return processes.isLocal(peer) ? host.maxPayloadBytes(peer) : network.maxPayloadBytes();
    }

    @Override
    public int maxFragmentBytes(int peer) {
        return processes.isLocal(peer) ? host.maxFragmentBytes(peer) : network.maxFragmentBytes();
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        return processes.isLocal(peer)
                ? host.trySend(peer, control, subject, payload, offset, bytes)
                : network.trySend(peer, control, subject, payload, offset, bytes);
    }

    @Override
    public boolean haveLeft(int peer) {
        return processes.isLocal(peer) ? host.haveLeft(peer) : network.haveLeft(peer);
    }

    @Override
    public boolean poll(PacketSink sink) {
        // Both are polled every time, so that a flood on one cannot starve the other.
        boolean moved = host.poll(sink);
        return network.poll(sink) || moved;
    }

    @Override
    public void arm() {
        host.arm();
    }

    @Override
    public void sleep(long timeoutNs) {
        int descriptor = network.prepareToSleep();
        if (descriptor != NetworkTransport.STAY_AWAKE) {
            host.sleep(timeoutNs, descriptor);
        }
        network.afterSleep();
    }

    @Override
    public void sleep(long timeoutNs, Lock lock) {
        int descriptor = network.prepareToSleep();
        lock.unlock();
        try {
            if (descriptor != NetworkTransport.STAY_AWAKE) {
                host.sleep(timeoutNs, descriptor);
            }
        } finally {
            lock.lock();
        }
        network.afterSleep();
    }

    @Override
    public @Nullable String whyGone(int peer) {
        return processes.isLocal(peer) ? host.whyGone(peer) : network.whyGone(peer);
    }

    @Override
    public boolean isKnownGone(int peer) {
        return processes.isLocal(peer) ? host.isKnownGone(peer) : network.isKnownGone(peer);
    }

    @Override
    public boolean hasDied(int peer) {
        return processes.isLocal(peer) ? host.hasDied(peer) : network.hasDied(peer);
    }

    @Override
    public void close() {
        network.close();
        host.close();
    }
}
