package jmpi.ucx;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.ffi.ucx.Ucx;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.RdmaDevice;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/** Carries packets as active messages, which need no tag matching in UCX and hold no buffer of its pool. */
final class UcxTransport implements NetworkTransport, UcpWorker.Listener {
    /** The background thread stops calling UCX once it has had to keep this much for the rank. */
    private static final long MAX_DEFERRED_BYTES = 1 << 20;

    /** How often a wait probes its peer by RDMA. A stopped peer's device acknowledges; a dead peer's does not. */
    private static final long PROBE_PERIOD_NS = 20_000_000_000L;

    private final ProcessTable processes;
    private final Fabric fabric;
    private final RankResources resources;
    private final UcpWorker worker;
    private final int descriptor;
    private final long maxSleepNs;

    private final int maxPayloadBytes;
    private final int maxFragmentBytes;
    private final UcxPeers peers;
    private final FrameSender sender;
    private final FrameReceiver receiver;
    private final BackgroundSender background;
    private final UcxDevice device;

    /**
     * What the sink threw. An exception that reached UCX would end the JVM, so it waits here until UCX has returned.
     */
    private @Nullable Throwable thrown;

    private boolean closed;
    private boolean isInBackground;

    /** Set from a sleep until a frame comes or goes. What UCX does meanwhile, such as keepalives, is no progress. */
    private boolean isIdleSinceSleep;

    UcxTransport(Bootstrap job, ProcessTable processes, Fabric fabric, RankResources resources) throws IOException {
        this.resources = resources;
        this.processes = processes;
        this.fabric = fabric;
        OpenFiles.require(fabric.workerDescriptors(processes.size() - 1));
        this.worker = new UcpWorker(fabric.context(), this);
        this.descriptor = worker.descriptor();
        this.maxSleepNs = Fabric.maxSleepNs(fabric.resources());
        boolean usesSockets = fabric.usesSockets();
        this.maxPayloadBytes = usesSockets ? Transport.MAX_PAYLOAD_BYTES : UcxDefaults.RDMA_PAYLOAD_BYTES;
        this.maxFragmentBytes = usesSockets ? UcxDefaults.TCP_FRAGMENT_BYTES : UcxDefaults.RDMA_PAYLOAD_BYTES;
        this.peers = new UcxPeers(job, fabric, worker);
        this.sender = new FrameSender(resources.arena(), worker, peers, maxPayloadBytes, maxFragmentBytes, usesSockets);
        this.receiver = new FrameReceiver(peers, sender);
        this.background = new BackgroundSender(sender::isHoldingFrames, this::progressInBackground);
        this.device = new UcxDevice(fabric, worker, peers, background);
    }

    @Override
    public int maxPayloadBytes() {
        return maxPayloadBytes;
    }

    @Override
    public int maxFragmentBytes() {
        return maxFragmentBytes;
    }

    @Override
    public boolean trySend(int rank, long control, long subject, Memory payload, long offset, int bytes) {
        background.enter();
        try {
            UcxPeer peer = peers.connected(rank);
            if (peer.receivedDisconnect || peer.failure != null) {
                return true;
            }
            peer.hasExchangedPackets = true;
            boolean taken = sender.trySend(peer, control, subject, payload, offset, bytes);
            isIdleSinceSleep &= !taken;
            return taken;
        } finally {
            background.leave();
        }
    }

    /** False for a lost peer, so that its transfers stay unfinished and a wait for them reports the loss. */
    @Override
    public boolean haveLeft(int rank) {
        background.enter();
        try {
            UcxPeer peer = peers.get(rank);
            return peer.receivedDisconnect || (!peer.hasUnsentFrames() && peer.failure == null);
        } finally {
            background.leave();
        }
    }

    @Override
    public boolean poll(PacketSink packets) {
        background.enter();
        try {
            background.onPoll();
            receiver.sink = packets;
            return progress();
        } finally {
            background.leave();
        }
    }

    @Override
    public int prepareToSleep() {
        background.enter();
        try {
            isIdleSinceSleep = true;
            return !background.hasTakenEvents() && !sender.hasReadyBatch() && worker.arm() ? descriptor : STAY_AWAKE;
        } finally {
            background.leaveToSleep();
        }
    }

    @Override
    public long maxSleepNs() {
        return maxSleepNs;
    }

    /** The wait may end with no further poll, and the background thread must then take over again. */
    @Override
    public void afterSleep() {
        background.enter();
        background.leave();
    }

    @Override
    public @Nullable String whyGone(int rank) {
        background.enter();
        try {
            UcxPeer peer = peers.connected(rank);
            if (peer.receivedDisconnect) {
                return "has exited";
            }
            boolean isProbeDue = peer.framesSent == 0
                    || (fabric.plan().isPresent() && System.nanoTime() - peer.lastProbeNs > PROBE_PERIOD_NS);
            if (isProbeDue && peer.takesFrames() && !peer.hasUnsentFrames()) {
                peer.lastProbeNs = System.nanoTime();
                sender.send(peer, Frame.HELLO, 0, 0, ContiguousMemory.ADDRESSES, 0, 0);
            }
            // Report no loss while frames are deferred, since the peer's last packets may be among them.
            return peer.failure == null || receiver.deferredBytes() > 0 ? null : describeLoss(peer);
        } finally {
            background.leave();
        }
    }

    @Override
    public boolean isKnownGone(int rank) {
        background.enter();
        try {
            return peers.canAskLauncherAbout(rank) ? peers.hasExited(rank) : whyGone(rank) != null;
        } finally {
            background.leave();
        }
    }

    /** Only a peer that has sent a packet must disconnect before it exits, so only its loss proves a death. */
    @Override
    public boolean hasDied(int rank) {
        background.enter();
        try {
            return peers.find(rank) instanceof UcxPeer peer
                    && peer.hasSentPackets
                    && peer.failure != null
                    && !peer.isLostToLimit
                    && !peer.receivedDisconnect
                    && receiver.deferredBytes() == 0;
        } finally {
            background.leave();
        }
    }

    @Override
    public boolean mayHaveDied(int rank) {
        return has(rank, peer -> !peer.receivedDisconnect && !peer.isLostToLimit, true);
    }

    /** Over sockets UCX emulates puts, so a dead peer's puts can land until its connection is read to the end. */
    @Override
    public boolean mayStillDeliver(int rank) {
        return fabric.usesSockets()
                && has(
                        rank,
                        peer -> peer.endpoint != UcxPeer.NONE && peer.failure == null && !peer.receivedDisconnect,
                        false);
    }

    @Override
    public boolean hasEndedCleanly(int rank) {
        return has(rank, peer -> peer.receivedDisconnect && peer.failure != null, false);
    }

    @Override
    public void release(int rank) {
        background.enter();
        try {
            device.dropIdleKeys();
            peers.release(rank);
        } finally {
            background.leave();
        }
    }

    @Override
    public String address() {
        return peers.published();
    }

    @Override
    public void addPeer(int rank, String address, int ownNumber) {
        background.enter();
        try {
            UcxPeer peer = peers.get(rank);
            peer.address = address;
            peer.ownNumber = ownNumber;
        } finally {
            background.leave();
        }
    }

    @Override
    public String name() {
        return "ucx";
    }

    @Override
    public String describe() {
        return "ucx " + fabric.ucx().version() + " " + String.join(" ", fabric.transports());
    }

    @Override
    public Optional<String> fallbackReason() {
        return fabric.fallbackReason();
    }

    @Override
    public Optional<String> overriddenSetting() {
        return Optional.ofNullable(System.getenv(Ucx.HANDLE_ERRORS))
                .filter(value -> !value.isEmpty() && !value.equalsIgnoreCase("none"))
                .map(value -> Ucx.HANDLE_ERRORS + "=" + value
                        + ", because UCX's signal handlers would end the JVM at an ordinary null check");
    }

    @Override
    public RdmaDevice device() {
        return device;
    }

    @Override
    public void close() {
        background.stop();
        closed = true;
        isIdleSinceSleep = false;
        receiver.dropsPackets = true;
        receiver.deliverDeferred();
        new DisconnectHandshake(device, worker, descriptor, peers, processes, this::progress).start(sender, resources);
    }

    @Override
    public void onMessage(long frame, int bytes) {
        try {
            isIdleSinceSleep = false;
            if (isInBackground) {
                receiver.defer(frame, bytes);
            } else {
                receiver.receive(frame, bytes);
            }
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
    }

    @Override
    public void onError(int rank, int status) {
        peers.markFailed(peers.get(rank), status);
    }

    private boolean has(int rank, Predicate<UcxPeer> property, boolean ifUnknown) {
        background.enter();
        try {
            return peers.find(rank) instanceof UcxPeer peer ? property.test(peer) : ifUnknown;
        } finally {
            background.leave();
        }
    }

    private String describeLoss(UcxPeer peer) {
        String host = processes.hostName(peer.rank);
        if (peer.isLostToLimit) {
            return "cannot be reached on host " + host + ", because on this host " + peer.failure;
        }
        String loss = "has exited or cannot be reached on host " + host + " (" + peer.failure + ")";
        if (peer.framesReceived != 0) {
            return loss;
        }
        return loss + "; if it is running, set JMPI_INTERFACE to a network that joins the hosts"
                + (peer.lowFileLimit == 0
                        ? ""
                        : ", unless the cause is that its " + OpenFiles.describeShortage(peer.lowFileLimit));
    }

    private boolean progress() {
        boolean moved = receiver.deferredBytes() > 0;
        if (moved) {
            receiver.deliverDeferred();
        }
        moved |= worker.progress() && !isIdleSinceSleep;
        if (thrown instanceof Throwable failure) {
            thrown = null;
            if (failure instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) failure;
        }
        moved |= device.poll(!closed);
        return sender.poll() || moved;
    }

    private void progressInBackground() {
        isInBackground = true;
        try {
            sender.poll();
            while (sender.isHoldingFrames() && receiver.deferredBytes() < MAX_DEFERRED_BYTES && worker.progress()) {
                sender.poll();
            }
        } finally {
            isInBackground = false;
        }
    }
}
