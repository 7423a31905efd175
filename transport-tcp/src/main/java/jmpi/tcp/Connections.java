package jmpi.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import jmpi.MpiException;
import jmpi.ffi.ThisProcess;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.auth.ControlLink;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.HandshakeServer;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.TransportOptions;
import org.jspecify.annotations.Nullable;

/**
 * The other ranks, each connected on first use by a thread of its own. If two ranks connect to each other at once, the
 * connection of the lower one stays. Callers hold the lock.
 */
final class Connections implements HandshakeServer.Listener {
    private static final String ADDRESS_KEY = "tcp";
    private static final long DIALER_STACK_BYTES = 256 << 10;

    /** A shortage of descriptors that lasts this long will not pass by itself. */
    private static final long SHORTAGE_NS = 2_000_000_000;

    /** A failed accept is retried much sooner than this, so a longer gap between failures means a success. */
    private static final long SHORTAGE_GAP_NS = 500_000_000;

    final ReentrantLock lock = new ReentrantLock();
    final List<TcpPeer> known = new ArrayList<>();
    final Selector readable;
    final SleepWatcher watcher;
    final Duration timeout;

    /** Hears of a new link, on the thread that has made it. */
    Consumer<TcpPeer> onLinked = _ -> {};

    boolean isClosing;

    private final Bootstrap job;
    private final ProcessId self;
    private final Dialer dialer;
    private final PeerMap<TcpPeer> byNumber = new PeerMap<>();
    private final Map<InetAddress, HostWatch> hosts = new HashMap<>();
    private final Listeners listeners;

    private @Nullable IOException acceptFailure;
    private long firstAcceptFailureNs;
    private long lastAcceptFailureNs;

    Connections(Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
            throws IOException {
        this.job = job;
        this.self = processes.idOf(processes.self());
        this.timeout = job.linkTimeout().orElse(options.linkTimeout());
        this.readable = Selector.open();
        resources.closeWithRank(readable);
        this.watcher = new SleepWatcher(resources.arena());
        resources.closeWithRank(watcher);
        this.listeners = new Listeners(options.interfaces(), job.size(), this);
        resources.closeWithRank(listeners);
        this.dialer = new Dialer(listeners.address.network(), timeout);
        job.publish(ADDRESS_KEY, published());
    }

    void listen() {
        listeners.start();
    }

    String published() {
        return listeners.address.text();
    }

    @Nullable
    TcpPeer find(int rank) {
        return byNumber.get(rank);
    }

    TcpPeer get(int rank) {
        TcpPeer peer = byNumber.get(rank);
        if (peer == null) {
            peer = new TcpPeer(rank, job.rank());
            byNumber.put(rank, peer);
            known.add(peer);
        }
        return peer;
    }

    /** Returns a peer that has a link, is getting one, or has ended. */
    TcpPeer connecting(int rank) {
        TcpPeer peer = get(rank);
        if (peer.link == null && !peer.isDialing && !peer.hasEnded() && addressOf(peer) instanceof TcpAddress address) {
            String claim = peer.ownNumber + " " + self.job() + " " + self.rank() + " "
                    + listeners.address.listeners().getFirst().getPort();
            Thread.ofPlatform()
                    .name("jmpi-connect")
                    .stackSize(DIALER_STACK_BYTES)
                    .daemon()
                    .start(() -> dial(peer, address, claim));
            peer.isDialing = true;
        }
        return peer;
    }

    /** Ends a peer whose host has been silent for too long. */
    void checkHost(TcpPeer peer) {
        if (peer.link instanceof TcpPeer.Link link && link.host().isLost(link.listener())) {
            end(peer, "its host has not answered for " + timeout.toSeconds() + " s");
        }
    }

    /** Throws if this rank waits for a peer whose connection it has no descriptor for. */
    void checkAccepting(int rank) {
        if (acceptFailure != null
                && lastAcceptFailureNs - firstAcceptFailureNs > SHORTAGE_NS
                && System.nanoTime() - lastAcceptFailureNs < SHORTAGE_GAP_NS
                && !(find(rank) instanceof TcpPeer peer && (peer.link != null || peer.hasEnded()))) {
            throw new MpiException(
                    MpiException.Reason.SYSTEM, "cannot accept a connection: " + ThisProcess.explain(acceptFailure));
        }
    }

    /** Closes a peer's link and drops its unfinished frames. Unless it has disconnected, it has failed. */
    void end(TcpPeer peer, String cause) {
        if (!peer.hasEnded()) {
            peer.failure = cause;
        }
        if (peer.link instanceof TcpPeer.Link link) {
            peer.link = null;
            try (SocketChannel channel = link.channel()) {
                // Send the FIN now: close() takes effect only once both selectors have dropped the channel.
                channel.shutdownOutput();
            } catch (IOException alreadyBroken) {
                // It has ended either way.
            }
            watcher.onSocketClosed();
        }
    }

    @Override
    public void onClient(Handshake.Client client) {
        String[] claim = client.claim().split(" ", -1);
        long theirJob = Long.parseLong(claim[1]);
        boolean isLower = theirJob == self.job() ? self.rank() < Integer.parseInt(claim[2]) : self.job() < theirJob;
        lock.lock();
        try {
            TcpPeer peer = get(Integer.parseInt(claim[0]));
            if (peer.hasEnded() || (isClosing && !peer.isDialing && peer.link == null)) {
                client.refuse("it has closed, or has given this rank up");
            } else if (peer.link != null || (peer.isDialing && isLower)) {
                client.refuse(Dialer.CROSSED);
            } else {
                client.admit();
                install(peer, client.link(), Integer.parseInt(claim[3]));
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void onFailure(IOException cause) {
        lock.lock();
        try {
            long now = System.nanoTime();
            firstAcceptFailureNs =
                    acceptFailure == null || now - lastAcceptFailureNs > SHORTAGE_GAP_NS ? now : firstAcceptFailureNs;
            lastAcceptFailureNs = now;
            acceptFailure = cause;
        } finally {
            lock.unlock();
        }
    }

    /** The first call for a rank of this job asks the launcher. */
    private @Nullable TcpAddress addressOf(TcpPeer peer) {
        if (peer.address == null) {
            try {
                peer.address = TcpAddress.parse(job.lookUp(peer.rank, ADDRESS_KEY));
            } catch (IOException e) {
                end(peer, String.valueOf(e.getMessage()));
            }
        }
        return peer.address;
    }

    private void dial(TcpPeer peer, TcpAddress address, String claim) {
        ControlLink link = null;
        Throwable failure = null;
        try {
            link = dialer.connect(address, claim, () -> lacksLink(peer));
        } catch (IOException | RuntimeException | Error e) {
            // Record any failure, since the rank may be waiting for this connection.
            failure = e;
        }
        lock.lock();
        try {
            peer.isDialing = false;
            if (link != null && lacksLink(peer)) {
                install(peer, link, link.socket().getPort());
            } else if (link != null) {
                link.close();
            } else if (failure != null && lacksLink(peer)) {
                peer.isLostToLimit = String.valueOf(failure.getMessage()).contains("Too many open files");
                end(peer, ThisProcess.explain(failure));
            }
            watcher.wake();
        } finally {
            lock.unlock();
        }
    }

    private boolean lacksLink(TcpPeer peer) {
        lock.lock();
        try {
            return peer.link == null && !peer.hasEnded();
        } finally {
            lock.unlock();
        }
    }

    private void install(TcpPeer peer, ControlLink admitted, int listenerPort) {
        try {
            admitted.keepAliveFor(timeout);
            SocketChannel channel = admitted.socket().getChannel();
            channel.configureBlocking(false).register(readable, SelectionKey.OP_READ, peer);
            HostWatch host = hosts.computeIfAbsent(admitted.socket().getInetAddress(), _ -> new HostWatch(timeout));
            host.hasSpoken = true;
            peer.link = new TcpPeer.Link(
                    channel,
                    watcher.add(channel),
                    host,
                    new InetSocketAddress(admitted.socket().getInetAddress(), listenerPort));
            onLinked.accept(peer);
        } catch (IOException | ClosedSelectorException e) {
            admitted.close();
            end(peer, "its connection broke at once");
        }
        watcher.wake();
    }
}
