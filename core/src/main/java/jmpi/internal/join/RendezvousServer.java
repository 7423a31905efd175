package jmpi.internal.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import jmpi.internal.join.RendezvousLink.Kind;
import jmpi.internal.join.RendezvousLink.Message;
import jmpi.internal.process.Ranges;
import org.jspecify.annotations.Nullable;

/** Rank 0's side of a rendezvous. Each link has a thread, and this object's monitor guards the state. */
final class RendezvousServer implements Exchange {
    /** Past this many unfinished handshakes the oldest is dropped. A real rank then tries again. */
    private static final int MAX_HANDSHAKES = 256;

    private static final long STACK_BYTES = 256 << 10;

    private final RendezvousAddress place;
    private final ServerSocket listener = new ServerSocket();
    private final SequencedSet<RendezvousLink> handshakes = new LinkedHashSet<>();
    private final Map<Integer, RendezvousLink> links = new HashMap<>();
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
            server.stopListening();
        }
    }

    @Override
    public synchronized String[] allGather(String text) throws IOException {
        Deadline deadline = new Deadline(RendezvousLink.GATHER_TIMEOUT);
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
        links.values().forEach(RendezvousLink::close);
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
        start(this::accept);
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
        stopListening();
        sendToAll(Kind.COMPLETE, "");
    }

    private synchronized void stopListening() throws IOException {
        listener.close();
        handshakes.forEach(RendezvousLink::close);
    }

    @SuppressWarnings("WaitNotInLoop")
    private synchronized void await(int timeoutMs) throws IOException {
        try {
            wait(timeoutMs);
        } catch (InterruptedException e) {
            throw Deadline.interrupted();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                try {
                    RendezvousLink link = new RendezvousLink(socket);
                    beginHandshake(link);
                    start(() -> serve(link));
                } catch (IOException alreadyReset) {
                    socket.close();
                }
            }
        } catch (IOException e) {
            synchronized (this) {
                acceptFailure = e;
                notifyAll();
            }
        }
    }

    private synchronized void beginHandshake(RendezvousLink link) {
        handshakes.add(link);
        if (handshakes.size() > MAX_HANDSHAKES) {
            handshakes.removeFirst().close();
        }
    }

    private void serve(RendezvousLink link) {
        int rank = 0;
        boolean hasDied = true;
        try (link) {
            rank = shakeHands(link);
            while (rank != 0 && hasDied) {
                Message message = link.receive();
                hasDied = message.kind() != Kind.LEAVE;
                onMessage(rank, link, message);
            }
        } catch (IOException brokenOrForeign) {
            // A rank's loss is noted below, and a stranger's is of no interest.
        } finally {
            onEnd(rank, link, hasDied);
        }
    }

    /** Returns the rank that was admitted, or 0. */
    private int shakeHands(RendezvousLink link) throws IOException {
        String challenge = RendezvousLink.VERSION + " " + place.token.newNonce();
        link.send(Kind.CHALLENGE, challenge);
        String[] parts = link.receiveShort().text().split(" ", 2);
        if (parts.length != 2
                || !parts[1].matches("\\w+ \\d{1,9} \\d{1,9}")
                || !place.token.hasSigned(parts[0], Kind.JOIN.name(), challenge, parts[1])) {
            link.send(Kind.REFUSED, "its rank 0 has another " + RendezvousAddress.TOKEN);
            return 0;
        }
        String[] claim = parts[1].split(" ", -1);
        return admit(
                link,
                Integer.parseInt(claim[1]),
                Integer.parseInt(claim[2]),
                place.token.sign(Kind.ADMITTED.name(), challenge, parts[1]));
    }

    private synchronized int admit(RendezvousLink link, int rank, int size, String signature) {
        if (size != place.size()) {
            link.send(
                    Kind.REFUSED,
                    "its job has " + place.size() + " ranks, but here " + RendezvousAddress.SIZE + " is " + size);
        } else if (rank == 0 || rank >= size || isComplete || links.containsKey(rank)) {
            link.send(Kind.REFUSED, "its job already has a rank " + rank);
        } else if (!hasLeft) {
            handshakes.remove(link);
            links.put(rank, link);
            link.send(Kind.ADMITTED, signature);
            notifyAll();
            return rank;
        }
        return 0;
    }

    private synchronized void onMessage(int rank, RendezvousLink link, Message message) {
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
    private synchronized void onEnd(int rank, RendezvousLink link, boolean hasDied) {
        handshakes.remove(link);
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

    private static void start(Runnable task) {
        Thread.ofPlatform()
                .name("jmpi-rendezvous")
                .stackSize(STACK_BYTES)
                .daemon()
                .start(task);
    }
}
