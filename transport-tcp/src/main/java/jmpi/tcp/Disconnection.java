package jmpi.tcp;

import jmpi.ffi.Descriptor;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.NetworkTransport;

/**
 * Leaves the network without losing a message. Closing a socket that has unread data discards what the kernel has not
 * yet sent. So each peer that has exchanged packets is sent a last frame and must hang up, which it does in its next
 * jmpi call.
 */
record Disconnection(Connections connections, FrameReader reader, FrameWriter writer, ProcessTable processes) {
    /** How long to wait for a peer that may never answer, because it is dead or the job was aborted. */
    private static final long LINGER_NS = 1_000_000_000;

    private static final long SLEEP_NS = 10_000_000;

    /** Blocks until all peers have ended. The caller does not hold the lock. */
    void run() {
        long giveUpNs = System.nanoTime() + LINGER_NS;
        while (true) {
            int descriptor;
            connections.lock.lock();
            try {
                boolean moved = reader.poll((_, _, _, _, _) -> {});
                moved |= writer.flush();
                if (endPeers(System.nanoTime() - giveUpNs > 0)) {
                    return;
                }
                writer.watchForRoom();
                descriptor = moved ? NetworkTransport.STAY_AWAKE : connections.watcher.arm();
            } finally {
                connections.lock.unlock();
            }
            if (descriptor != NetworkTransport.STAY_AWAKE) {
                new Descriptor(descriptor).awaitReadable(SLEEP_NS);
            }
        }
    }

    /** Sends disconnect frames, and drops the peers that need not answer. Returns whether all peers have ended. */
    private boolean endPeers(boolean hasLingered) {
        boolean areAllEnded = true;
        for (TcpPeer peer : connections.known) {
            if (peer.link != null) {
                writer.tryDisconnect(peer);
                connections.checkHost(peer);
            }
            boolean mayNeverAnswer = processes.isAborted() || processes.isDead(peer.rank);
            if (!peer.hasExchangedPackets || (mayNeverAnswer && hasLingered)) {
                connections.end(peer, "this rank has left");
            }
            areAllEnded &= peer.hasEnded();
        }
        return areAllEnded;
    }
}
