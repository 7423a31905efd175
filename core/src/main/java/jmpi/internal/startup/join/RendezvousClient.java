package jmpi.internal.startup.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import jmpi.internal.transport.auth.ControlLink;
import jmpi.internal.transport.auth.ControlLink.Kind;
import jmpi.internal.transport.auth.ControlLink.Message;
import org.jspecify.annotations.Nullable;

/** The side of a rendezvous that every rank but 0 takes. A thread reads the link until either side leaves. */
final class RendezvousClient implements Exchange {
    private static final int CONNECT_MS = 3000;

    private final ControlLink link;
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final Set<Integer> dead = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String abort;
    private volatile boolean hasLeft;
    private volatile boolean isLinked = true;

    private RendezvousClient(ControlLink link) {
        this.link = link;
    }

    /** Tries until rank 0 is there, and again if it goes before the job is complete, since it may be restarted. */
    static Exchange join(RendezvousAddress place, Deadline deadline) throws IOException {
        while (true) {
            String trouble;
            ControlLink link = null;
            try {
                link = connect(place, deadline);
                place.handshake.introduce(link, place.rank() + " " + place.size());
                trouble = "it closed the connection";
            } catch (ProtocolException refusal) {
                closeIfOpen(link);
                throw new IOException("the server at " + place + " was not joined: " + refusal.getMessage(), refusal);
            } catch (IOException e) {
                closeIfOpen(link);
                link = null;
                trouble = e.toString();
            }
            if (link != null) {
                RendezvousClient client = new RendezvousClient(link);
                if (client.awaitOthers(deadline)) {
                    return client;
                }
            }
            deadline.pauseOrThrow("rank 0 is missing at " + place + " (" + trouble + ")");
        }
    }

    @Override
    public String[] allGather(String text) throws IOException {
        link.send(Kind.GATHER, text);
        Message answer = next(new Deadline(RendezvousServer.GATHER_TIMEOUT).leftMs());
        if (answer == null) {
            throw new IOException("a rank stopped answering while the job was forming");
        }
        if (answer.kind() == Kind.ABORT) {
            throw new IOException(answer.text().split(" ", 2)[1]);
        }
        if (answer.kind() != Kind.GATHER) {
            throw new IOException("rank " + (answer.kind() == Kind.DEATH ? answer.text() : "0")
                    + " went away while the job was forming");
        }
        return answer.text().split("\n", -1);
    }

    @Override
    public boolean hasDied(int rank) {
        return !dead.isEmpty() && dead.contains(rank);
    }

    @Override
    public boolean reportsDeaths() {
        return isLinked;
    }

    @Override
    public void announceAbort(int rank, String message) {
        link.send(Kind.ABORT, rank + " " + message);
    }

    @Override
    public @Nullable String abortAnnouncement() {
        return abort;
    }

    @Override
    public void leave() {
        hasLeft = true;
        link.send(Kind.LEAVE, "");
        link.close();
    }

    private static ControlLink connect(RendezvousAddress place, Deadline deadline) throws IOException {
        IOException last = new IOException("its name has no address");
        for (InetAddress address : place.resolve()) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(address, place.port), Math.min(CONNECT_MS, deadline.leftMs()));
                // While nobody listens on a local port, the kernel may connect a socket to itself.
                if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
                    socket.setSoLinger(true, 0);
                    throw new IOException("nobody listens there");
                }
                return new ControlLink(socket);
            } catch (IOException e) {
                socket.close();
                last = e;
            }
        }
        throw last;
    }

    private static void closeIfOpen(@Nullable ControlLink link) {
        if (link != null) {
            link.close();
        }
    }

    /** Returns false if rank 0 went away. */
    private boolean awaitOthers(Deadline deadline) throws IOException {
        Thread.ofPlatform().name("jmpi-rendezvous").daemon().start(this::read);
        boolean isComplete = false;
        try {
            Message news = next(deadline.leftMs());
            if (news == null) {
                link.send(Kind.MISSING, "");
                news = next(ControlLink.HANDSHAKE_MS);
            }
            if (news != null && news.kind() == Kind.MISSING) {
                throw new IOException(news.text());
            }
            isComplete = news != null && news.kind() == Kind.COMPLETE;
            return isComplete;
        } finally {
            if (!isComplete) {
                leave();
            }
        }
    }

    private @Nullable Message next(int timeoutMs) throws IOException {
        try {
            return messages.poll(timeoutMs, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw Deadline.interrupted();
        }
    }

    private void read() {
        try (link) {
            for (Message message = link.receive(); message.kind() != Kind.LEAVE; message = link.receive()) {
                if (message.kind() == Kind.DEATH) {
                    dead.add(Integer.parseInt(message.text()));
                } else if (message.kind() == Kind.ABORT) {
                    abort = message.text();
                }
                messages.add(message);
            }
        } catch (IOException broken) {
            if (!hasLeft) {
                dead.add(0);
            }
        } finally {
            isLinked = false;
            messages.add(new Message(Kind.LEAVE, ""));
        }
    }
}
