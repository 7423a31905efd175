package jmpi.ucx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.ffi.ucx.Ucx;
import jmpi.internal.spi.Bootstrap;
import org.jspecify.annotations.Nullable;

/** The other ranks, each connected on first use, so that memory follows the pairs that really talk. */
final class Peers {
    private static final String ADDRESS_KEY = "ucx";

    private final Bootstrap job;
    private final Ucx ucx;
    private final UcpWorker worker;
    private final @Nullable Peer[] byRank;
    private final List<Peer> known = new ArrayList<>();
    private final byte[] ownAddress;

    Peers(Bootstrap job, Ucx ucx, UcpWorker worker) throws IOException {
        this.job = job;
        this.ucx = ucx;
        this.worker = worker;
        this.byRank = new Peer[job.size()];
        this.ownAddress = worker.address();
        job.publish(ADDRESS_KEY, Base64.getUrlEncoder().withoutPadding().encodeToString(ownAddress));
    }

    byte[] ownAddress() {
        return ownAddress;
    }

    /** The list grows whenever the worker progresses. */
    List<Peer> known() {
        return known;
    }

    Peer get(int rank) {
        Peer peer = byRank[rank];
        if (peer == null) {
            peer = new Peer(rank);
            byRank[rank] = peer;
            known.add(peer);
        }
        return peer;
    }

    /** Returns a peer that has an endpoint or a failure. The first call for each asks the launcher. */
    Peer connected(int rank) {
        Peer peer = get(rank);
        if (peer.endpoint == Peer.NONE && peer.failure == null) {
            try {
                connect(peer, Base64.getUrlDecoder().decode(job.lookUp(rank, ADDRESS_KEY)));
            } catch (IOException e) {
                peer.lose(String.valueOf(e.getMessage()));
            }
        }
        return peer;
    }

    void connect(Peer peer, byte[] address) {
        try {
            peer.endpoint = worker.connect(peer.rank, address);
        } catch (IOException e) {
            peer.lose(String.valueOf(e.getMessage()));
        }
    }

    /** Tells whether a request to a peer has ended. If it failed, the peer is lost. */
    boolean hasEnded(Peer peer, long request) {
        int status = worker.test(request);
        if (status < 0) {
            peer.lose(ucx.describe(status));
        }
        return status != UcpWorker.RUNNING;
    }
}
