package jmpi.ucx;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import jmpi.ffi.ThisProcess;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.ffi.ucx.Ucx;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.transport.spi.Bootstrap;
import org.jspecify.annotations.Nullable;

/** The other ranks, each connected on first use, so that memory follows the pairs that really talk. */
final class UcxPeers {
    private static final String ADDRESS_KEY = "ucx";

    private final Bootstrap job;
    private final Ucx ucx;
    private final UcpWorker worker;
    private final PeerMap<UcxPeer> byNumber = new PeerMap<>();
    private final List<UcxPeer> known = new ArrayList<>();
    private final byte[] ownAddress;
    private final int connectionDescriptors;
    private final String published;

    UcxPeers(Bootstrap job, Fabric fabric, UcpWorker worker) throws IOException {
        this.job = job;
        this.ucx = fabric.ucx();
        this.connectionDescriptors = fabric.usesSockets() ? OpenFiles.PER_CONNECTION : 0;
        this.worker = worker;

        this.ownAddress = worker.address();
        // Publish a low ulimit -n: a rank does not notice when it cannot accept a socket, so its peers name the cause.
        long lowLimit = fabric.usesSockets() && OpenFiles.mayRunOut(job.size()) ? ThisProcess.openFileLimit() : 0;
        this.published = Base64.getUrlEncoder().withoutPadding().encodeToString(ownAddress) + ":" + lowLimit;
        job.publish(ADDRESS_KEY, published);
    }

    String published() {
        return published;
    }

    /** Fails what is running with a peer that has ended, and frees its endpoint. */
    void release(int rank) {
        UcxPeer peer = get(rank);
        peer.markFailed("it has ended");
        peer.address = null;
        if (peer.endpoint != UcxPeer.NONE) {
            worker.abandon(worker.disconnect(peer.endpoint));
            peer.endpoint = UcxPeer.NONE;
        }
    }

    byte[] ownAddress() {
        return ownAddress;
    }

    /** The list grows whenever the worker progresses. */
    List<UcxPeer> known() {
        return known;
    }

    @Nullable
    UcxPeer find(int rank) {
        return byNumber.get(rank);
    }

    UcxPeer get(int rank) {
        UcxPeer peer = byNumber.get(rank);
        if (peer == null) {
            peer = new UcxPeer(rank, job.rank());
            byNumber.put(rank, peer);
            known.add(peer);
        }
        return peer;
    }

    /** Returns a peer that has an endpoint or a failure. The first call for each asks the launcher. */
    UcxPeer connected(int rank) {
        UcxPeer peer = get(rank);
        if (peer.endpoint == UcxPeer.NONE && peer.failure == null) {
            try {
                String[] parts = (peer.address != null ? peer.address : job.lookUp(rank, ADDRESS_KEY)).split(":", -1);
                peer.lowFileLimit = Long.parseLong(parts[1]);
                connect(peer, Base64.getUrlDecoder().decode(parts[0]));
            } catch (IOException e) {
                peer.markFailed(String.valueOf(e.getMessage()));
            }
        }
        return peer;
    }

    /** Tells whether a rank has had no contact with this one, and the launcher would know of its exit. */
    boolean canAskLauncherAbout(int rank) {
        return byNumber.get(rank) == null && job.reportsExits();
    }

    /** Asks the launcher about an unknown peer. Had the peer sent a packet, its exit would wait for this rank. */
    boolean hasExited(int rank) {
        try {
            return job.hasExited(rank);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void markFailed(UcxPeer peer, int status) {
        if (hasDescriptorsFor(peer)) {
            peer.markFailed(ucx.describe(status));
        }
    }

    void connect(UcxPeer peer, byte[] address) {
        if (peer.failure != null || !hasDescriptorsFor(peer)) {
            return;
        }
        try {
            peer.endpoint = worker.connect(peer.rank, address);
        } catch (IOException e) {
            peer.markFailed(String.valueOf(e.getMessage()));
        }
    }

    /** Tells whether a request to a peer has ended. If it failed, the peer is lost. */
    boolean hasEnded(UcxPeer peer, long request) {
        int status = worker.test(request);
        if (status < 0) {
            markFailed(peer, status);
        }
        return status != UcpWorker.RUNNING;
    }

    /** Tells whether there are descriptors for a connection. If not, marks the peer as lost because of the limit. */
    private boolean hasDescriptorsFor(UcxPeer peer) {
        if (ThisProcess.canOpen(connectionDescriptors)) {
            return true;
        }
        peer.isLostToLimit |= peer.failure == null;
        peer.markFailed(OpenFiles.describeShortage());
        return false;
    }
}
