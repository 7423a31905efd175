package jmpi.internal.startup.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmpi.internal.base.process.Ranges;
import jmpi.internal.transport.auth.ControlLink;
import jmpi.internal.transport.auth.ControlLink.Kind;
import jmpi.internal.transport.auth.ControlLink.Message;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.HandshakeServer;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's side of a rendezvous. Each link has a thread, and this object's monitor guards the state. A rank claims its
 * number and the job's size in the {@link Handshake}, which these messages follow:
 *
 * <pre>
 * rank 0                                        another rank
 *   |&lt;-- MISSING, if it has waited long enough ------|   answered by MISSING: who
 *   |-- COMPLETE, once all have joined ------------->|
 *   |&lt;-- GATHER: its text ---------------------------|   answered by GATHER: all texts, a line each
 *   |-- DEATH: a rank whose link broke ------------->|
 *   |&lt;-- ABORT: rank, message; rank 0 passes it on ->|
 *   |&lt;-- LEAVE, from whichever closes first -------->|
 * </pre>
 */
final class RendezvousServer implements Exchange, HandshakeServer.Listener {
    /** How long the ranks have for each step of opening their transports. */
    static final Duration GATHER_TIMEOUT = Duration.ofMinutes(2);

    private static final int MAX_HANDSHAKES = 256;

    private final RendezvousAddress place;
    private final ServerSocket listener = new ServerSocket();
    private final HandshakeServer handshakes;
    private final Map<Integer, ControlLink> links = new HashMap<>();
    private final Map<Integer, String> texts = new HashMap<>();
    private final BitSet gone = new BitSet();
    private final BitSet dead = new BitSet();
    private final long startNs = System.nanoTime();
    private boolean isComplete;
    private boolean hasLeft;
    private @Nullable String abort;
    private @Nullable IOException acceptFailure;

    private RendezvousServer(RendezvousAddress place) throws IOException {
        this.place = place;
        this.handshakes = new HandshakeServer(listener, place.handshake, MAX_HANDSHAKES, this);
    }

    static Exchange gather(RendezvousAddress place, List<String> interfaces, Deadline deadline) throws IOException {
        RendezvousServer server = new RendezvousServer(place);
        try {
            server.listen(interfaces, deadline);
            server.awaitAll(deadline);
            return server;
        } catch (IOException e) {
            server.leave();
            throw e;
        } finally {
            server.handshakes.close();
        }
    }

    @Override
    public synchronized String[] allGather(String text) throws IOException {
        Deadline deadline = new Deadline(GATHER_TIMEOUT);
        texts.put(0, text);
        while (texts.size() < place.size()) {
            if (!gone.isEmpty()) {
                throw new IOException(Ranges.format("rank", gone) + " went away while the job was forming");
            }
            if (deadline.hasPassed()) {
                throw new IOException("a rank stopped answering while the job was forming");
            }
            await(deadline.leftMs());
        }
        String[] all = new String[place.size()];
        texts.forEach((rank, given) -> all[rank] = given);
        texts.clear();
        sendToAll(Kind.GATHER, String.join("\n", all));
        return all;
    }

    @Override
    public synchronized boolean hasDied(int rank) {
        return dead.get(rank);
    }

    @Override
    public boolean reportsDeaths() {
        return true;
    }

    @Override
    public void announceAbort(int rank, String message) {
        passOnAbort(rank + " " + message);
    }

    @Override
    public synchronized @Nullable String abortAnnouncement() {
        return abort;
    }

    @Override
    public synchronized void leave() {
        hasLeft = true;
        sendToAll(Kind.LEAVE, "");
        links.values().forEach(ControlLink::close);
    }

    private void listen(List<String> interfaces, Deadline deadline) throws IOException {
        InetAddress own = null;
        while (own == null) {
            try {
                own = place.listenAddress(interfaces);
            } catch (UnknownHostException e) {
                deadline.pauseOrThrow("the name in " + RendezvousAddress.ADDRESS + "=" + place + " has no address");
            }
        }
        try {
            listener.bind(new InetSocketAddress(own, place.port), Math.max(MAX_HANDSHAKES, place.size()));
        } catch (IOException e) {
            throw new IOException(
                    "rank 0 cannot listen on " + place + " (" + e.getMessage()
                            + "); it must be a free port of this host, and a job has one rank 0",
                    e);
        }
        handshakes.start();
    }

    private synchronized void awaitAll(Deadline deadline) throws IOException {
        while (links.size() < place.size() - 1) {
            if (acceptFailure != null) {
                throw acceptFailure;
            }
            if (deadline.hasPassed()) {
                sendToAll(Kind.MISSING, describeMissing());
                throw new IOException(describeMissing());
            }
            await(deadline.leftMs());
        }
        isComplete = true;
        handshakes.close();
        sendToAll(Kind.COMPLETE, "");
    }

    @SuppressWarnings("WaitNotInLoop")
    private synchronized void await(int timeoutMs) throws IOException {
        try {
            wait(timeoutMs);
        } catch (InterruptedException e) {
            throw Deadline.interrupted();
        }
    }

    @Override
    public synchronized void onFailure(IOException cause) {
        acceptFailure = cause;
        notifyAll();
    }

    @Override
    public void onClient(Handshake.Client client) {
        ControlLink link = client.link();
        int rank = 0;
        boolean hasDied = true;
        try (link) {
            rank = admit(client);
            while (rank != 0 && hasDied) {
                Message message = link.receive();
                hasDied = message.kind() != Kind.LEAVE;
                onMessage(rank, link, message);
            }
        } catch (IOException broken) {
            // The loss is noted below.
        } finally {
            onEnd(rank, link, hasDied);
        }
    }

    /** Returns the rank that was admitted, or 0. */
    private synchronized int admit(Handshake.Client client) {
        String[] claim = client.claim().split(" ", -1);
        int rank = Integer.parseInt(claim[0]);
        int size = Integer.parseInt(claim[1]);
        if (size != place.size()) {
            client.refuse("its job has " + place.size() + " ranks, but here " + RendezvousAddress.SIZE + " is " + size);
        } else if (rank == 0 || rank >= size || isComplete || links.containsKey(rank)) {
            client.refuse("its job already has a rank " + rank);
        } else if (!hasLeft) {
            links.put(rank, client.link());
            client.admit();
            notifyAll();
            return rank;
        }
        return 0;
    }

    private synchronized void onMessage(int rank, ControlLink link, Message message) {
        if (message.kind() == Kind.GATHER) {
            texts.put(rank, message.text());
            notifyAll();
        } else if (message.kind() == Kind.ABORT) {
            passOnAbort(message.text());
        } else if (message.kind() == Kind.MISSING && links.size() < place.size() - 1 && !isComplete) {
            link.send(Kind.MISSING, describeMissing());
        }
    }

    private synchronized void passOnAbort(String announcement) {
        if (abort == null) {
            abort = announcement;
            sendToAll(Kind.ABORT, announcement);
        }
    }

    /** Until the job is complete, a rank that goes frees its place for a successor. */
    private synchronized void onEnd(int rank, ControlLink link, boolean hasDied) {
        if (links.remove(rank, link) && isComplete && !hasLeft) {
            gone.set(rank);
            if (hasDied) {
                dead.set(rank);
                sendToAll(Kind.DEATH, Integer.toString(rank));
            }
            notifyAll();
        }
    }

    private String describeMissing() {
        BitSet missing = new BitSet();
        missing.set(1, place.size());
        links.keySet().forEach(missing::clear);
        return "after " + Math.round((System.nanoTime() - startNs) / 1e9) + " s, " + Ranges.format("rank", missing)
                + (missing.cardinality() == 1 ? " is" : " are") + " still missing at "
                + listener.getInetAddress().getHostAddress() + " port " + place.port
                + "; JMPI_JOIN_TIMEOUT sets how long to wait";
    }

    private void sendToAll(Kind kind, String text) {
        links.values().forEach(link -> link.send(kind, text));
    }
}
