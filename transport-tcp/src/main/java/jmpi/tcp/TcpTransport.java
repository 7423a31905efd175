package jmpi.tcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.ShutdownTask;
import jmpi.internal.transport.spi.Transport;
import jmpi.internal.transport.spi.TransportOptions;
import org.jspecify.annotations.Nullable;

/** The rank's side of the transport. Each call takes the lock, which the threads that connect and write also take. */
final class TcpTransport implements NetworkTransport {
    private final Bootstrap job;
    private final ProcessTable processes;
    private final RankResources resources;
    private final Connections connections;
    private final ReentrantLock lock;
    private final FrameReader reader;
    private final FrameWriter writer;
    private final BackgroundWriter background;

    TcpTransport(Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
            throws IOException {
        this.job = job;
        this.processes = processes;
        this.resources = resources;
        this.connections = new Connections(job, processes, options, resources);
        this.lock = connections.lock;
        this.reader = new FrameReader(connections, resources.arena());
        this.writer = new FrameWriter(connections.watcher, resources.arena());
        this.background = new BackgroundWriter(connections, writer);
        connections.onLinked = writer::write;
        connections.listen();
    }

    @Override
    public int maxPayloadBytes() {
        return Transport.MAX_PAYLOAD_BYTES;
    }

    @Override
    public int maxFragmentBytes() {
        return Frame.MAX_PAYLOAD_BYTES;
    }

    @Override
    public boolean trySend(int rank, long control, long subject, Memory payload, long offset, int bytes) {
        lock.lock();
        try {
            TcpPeer peer = connections.connecting(rank);
            if (peer.hasEnded() || peer.refusesWrites) {
                return true;
            }
            peer.hasExchangedPackets = true;
            boolean isTaken = writer.trySend(peer, control, subject, payload, offset, bytes);
            if (isTaken && peer.output != null) {
                background.onOutput();
            }
            return isTaken;
        } finally {
            lock.unlock();
        }
    }

    /** False for a lost peer, so that its transfers stay unfinished and a wait for them reports the loss. */
    @Override
    public boolean haveLeft(int rank) {
        return has(
                rank,
                peer -> peer.receivedDisconnect || (peer.output == null && peer.failure == null && !peer.refusesWrites),
                true);
    }

    @Override
    public boolean poll(PacketSink sink) {
        lock.lock();
        try {
            background.hasRankPolled = true;
            boolean moved = writer.flush();
            return reader.poll(sink) || moved;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public int prepareToSleep() {
        lock.lock();
        try {
            writer.watchForRoom();
            return reader.hasUnreadFrames() ? STAY_AWAKE : connections.watcher.arm();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void afterSleep() {}

    /** Connects to the peer if need be, since only a connection shows that the peer has ended. */
    @Override
    public @Nullable String whyGone(int rank) {
        lock.lock();
        try {
            connections.checkAccepting(rank);
            TcpPeer peer = connections.connecting(rank);
            connections.checkHost(peer);
            if (peer.receivedDisconnect) {
                return "has exited";
            }
            return peer.failure == null ? null : describeLoss(peer);
        } finally {
            lock.unlock();
        }
    }

    /** Asks the launcher about an unknown peer. Had the peer sent a packet, its exit would wait for this rank. */
    @Override
    public boolean isKnownGone(int rank) {
        lock.lock();
        try {
            connections.checkAccepting(rank);
            boolean canAskLauncher = connections.find(rank) == null && job.reportsExits();
            return canAskLauncher ? job.hasExited(rank) : (whyGone(rank) != null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            lock.unlock();
        }
    }

    /** Only a peer that has sent a packet must disconnect before it exits, so only its loss proves a death. */
    @Override
    public boolean hasDied(int rank) {
        lock.lock();
        try {
            if (!(connections.find(rank) instanceof TcpPeer peer) || !peer.hasSentPackets) {
                return false;
            }
            connections.checkHost(peer);
            return peer.failure != null;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean mayHaveDied(int rank) {
        return has(rank, peer -> !peer.receivedDisconnect && !peer.isLostToLimit, true);
    }

    @Override
    public boolean mayStillDeliver(int rank) {
        return has(rank, peer -> peer.link != null, false);
    }

    @Override
    public boolean hasEndedCleanly(int rank) {
        return has(rank, peer -> peer.receivedDisconnect, false);
    }

    @Override
    public void release(int rank) {
        lock.lock();
        try {
            TcpPeer peer = connections.get(rank);
            connections.end(peer, "it has ended");
            if (peer.input instanceof StreamBuffer input) {
                peer.input = null;
                input.release();
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String address() {
        return connections.published();
    }

    @Override
    public void addPeer(int rank, String address, int ownNumber) {
        lock.lock();
        try {
            TcpPeer peer = connections.get(rank);
            peer.address = TcpAddress.parse(address);
            peer.ownNumber = ownNumber;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public String describe() {
        return name();
    }

    @Override
    public void close() {
        lock.lock();
        try {

            connections.isClosing = true;
            background.stop();
        } finally {
            lock.unlock();
        }
        resources.retain();
        ShutdownTask.begin(() -> {
            new Disconnection(connections, reader, writer, processes).run();
            resources.close();
        });
    }

    private boolean has(int rank, Predicate<TcpPeer> property, boolean ifUnknown) {
        lock.lock();
        try {
            return connections.find(rank) instanceof TcpPeer peer ? property.test(peer) : ifUnknown;
        } finally {
            lock.unlock();
        }
    }

    private String describeLoss(TcpPeer peer) {
        String host = processes.hostName(peer.rank);
        if (peer.isLostToLimit) {
            return "cannot be reached on host " + host + ", because on this host " + peer.failure;
        }
        return "has exited or cannot be reached on host " + host + " (" + peer.failure + ")"
                + (peer.hasSentPackets
                        ? ""
                        : "; if it is running, set JMPI_INTERFACE to a network that joins the hosts");
    }
}
