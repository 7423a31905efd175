package jmpi.ucx;

import java.util.List;
import java.util.function.BooleanSupplier;
import jmpi.ffi.Descriptor;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.spi.ExitWork;

/**
 * Leaves the network without losing a message. A packet that UCX has taken may still need this process, so each partner
 * is told goodbye and must answer, which it does in its next jmpi call.
 */
final class Farewell implements Runnable {
    /** How long the last answers get to leave. Their receivers learn of this rank's end either way. */
    private static final long LINGER_NS = 1_000_000_000;

    private static final long NAP_NS = 10_000_000;

    private final UcxDevice device;
    private final UcpWorker worker;
    private final Descriptor events;
    private final Peers peers;
    private final BooleanSupplier progress;

    Farewell(UcxDevice device, UcpWorker worker, int descriptor, Peers peers, BooleanSupplier progress) {
        this.device = device;
        this.worker = worker;
        this.events = new Descriptor(descriptor);
        this.peers = peers;
        this.progress = progress;
    }

    /** The caller must not use the worker afterwards. */
    void start(FrameSender sender) {
        // Connecting needs the launcher, which the caller is about to leave.
        for (Peer peer : peers.known()) {
            if (peer.isPartner || peer.framesReceived != 0) {
                sender.sayGoodbye(peers.connected(peer.rank));
            }
        }
        ExitWork.begin(this);
    }

    @Override
    public void run() {
        for (int i = 0; i < peers.known().size(); i++) {
            Peer peer = peers.known().get(i);
            while (peer.isPartner && !peer.saidGoodbye && peer.failure == null) {
                progressOrNap();
            }
        }
        long deadlineNs = System.nanoTime() + LINGER_NS;
        List<Peer> connected = peers.known().stream()
                .filter(peer -> peer.endpoint != Peer.NONE)
                .toList();
        for (Peer peer : connected) {
            while (peer.isPartner && peer.hasUnsentFrames() && System.nanoTime() - deadlineNs < 0) {
                progressOrNap();
            }
        }
        for (Peer peer : connected) {
            peer.lose("this rank has left");
            long request = worker.disconnect(peer.endpoint);
            while (worker.test(request) == UcpWorker.RUNNING) {
                progressOrNap();
            }
        }
        worker.progress();
        worker.close();
        device.close();
    }

    private void progressOrNap() {
        if (!progress.getAsBoolean() && worker.arm()) {
            events.awaitReadable(NAP_NS);
        }
    }
}
