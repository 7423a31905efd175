package jmpi.ucx;

import java.util.List;
import java.util.function.BooleanSupplier;
import jmpi.ffi.Descriptor;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.ShutdownTask;

/**
 * Leaves the network without losing a message. A packet that UCX has taken may still need this process, so each peer
 * that has exchanged packets is sent a disconnect frame and must answer, which it does in its next jmpi call.
 */
final class DisconnectHandshake {
    /** How long to wait for a peer that may never answer, and then for this rank's last frames to be sent. */
    private static final long LINGER_NS = 1_000_000_000;

    private static final long SLEEP_NS = 10_000_000;

    private final UcxDevice device;
    private final UcpWorker worker;
    private final Descriptor events;
    private final UcxPeers peers;
    private final ProcessTable processes;
    private final BooleanSupplier progress;

    DisconnectHandshake(
            UcxDevice device,
            UcpWorker worker,
            int descriptor,
            UcxPeers peers,
            ProcessTable processes,
            BooleanSupplier progress) {
        this.processes = processes;
        this.device = device;
        this.worker = worker;
        this.events = new Descriptor(descriptor);
        this.peers = peers;
        this.progress = progress;
    }

    /** The caller must not use the worker afterwards. */
    void start(FrameSender sender, RankResources resources) {
        // Connecting needs the launcher, which the caller is about to leave.
        for (UcxPeer peer : peers.known()) {
            if (peer.hasExchangedPackets || peer.framesReceived != 0) {
                sender.sendDisconnect(peers.connected(peer.rank));
            }
        }
        // Keep this rank's memory until the handshake ends, since peers may still read and write it.
        resources.retain();
        ShutdownTask.begin(() -> {
            finish();
            resources.close();
        });
    }

    private void finish() {
        long giveUpNs = System.nanoTime() + LINGER_NS;
        for (int i = 0; i < peers.known().size(); i++) {
            UcxPeer peer = peers.known().get(i);
            boolean mayNeverAnswer = processes.isAborted() || processes.isDead(peer.rank);
            while (peer.hasExchangedPackets
                    && !peer.receivedDisconnect
                    && peer.failure == null
                    && !(mayNeverAnswer && System.nanoTime() - giveUpNs > 0)) {
                progressOrSleep();
            }
        }
        long deadlineNs = System.nanoTime() + LINGER_NS;
        List<UcxPeer> connected = peers.known().stream()
                .filter(peer -> peer.endpoint != UcxPeer.NONE)
                .toList();
        for (UcxPeer peer : connected) {
            while (peer.hasExchangedPackets && peer.hasUnsentFrames() && System.nanoTime() - deadlineNs < 0) {
                progressOrSleep();
            }
        }
        device.dropIdleKeys();
        for (UcxPeer peer : connected) {
            peer.markFailed("this rank has left");
            long request = worker.disconnect(peer.endpoint);
            while (worker.test(request) == UcpWorker.RUNNING) {
                progressOrSleep();
            }
        }
        worker.progress();
        device.releaseKeys();
        worker.close();
        device.close();
    }

    private void progressOrSleep() {
        if (!progress.getAsBoolean() && worker.arm()) {
            events.awaitReadable(SLEEP_NS);
        }
    }
}
