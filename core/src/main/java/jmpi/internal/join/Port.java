package jmpi.internal.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A TCP port that admits those who have its name, and keeps them until they are accepted. */
public final class Port implements AutoCloseable {
    /** Strangers that never answer can hold no more descriptors than this; the oldest gives way. */
    private static final int MAX_HANDSHAKES = 64;

    private static final int MAX_ADDRESSES = 8;
    private static final int SECRET_BYTES = 16;

    private final ServerSocket listener;
    private final PortName name;
    private final Token token;
    private final ArrayDeque<RendezvousLink> handshakes = new ArrayDeque<>();
    private final ArrayDeque<PortConnection> clients = new ArrayDeque<>();
    private final ArrayDeque<CompletableFuture<PortConnection>> acceptors = new ArrayDeque<>();
    private @Nullable IOException end;

    /** @param address null for all of this host's */
    private Port(@Nullable InetAddress address, String network, List<InetAddress> advertised) throws IOException {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        this.listener = new ServerSocket(0, MAX_HANDSHAKES, address);
        this.name = new PortName(
                listener.getLocalPort(),
                network,
                HexFormat.of().formatHex(secret),
                advertised.stream()
                        .map(each -> each.getHostAddress().split("%", 2)[0])
                        .toList());
        this.token = new Token(name.secret());
        Thread.ofPlatform().name("jmpi-port").daemon().start(this::listen);
    }

    /** Opens a port for this host alone. The names are only checked. */
    public static Port onLoopback(List<String> interfaces) throws IOException {
        var _ = ListenAddresses.of(interfaces);
        return new Port(InetAddress.getLoopbackAddress(), "0", List.of());
    }

    /** Listens on the first of the named interfaces that has an address, or on all if none is named. */
    public static Port open(List<String> interfaces) throws IOException {
        if (!interfaces.isEmpty()) {
            InetAddress address = ListenAddresses.first(interfaces);
            return new Port(address, "0", List.of(address));
        }
        return new Port(
                null,
                PortName.ownNetwork(),
                ListenAddresses.all().stream()
                        .filter(address -> !address.isLoopbackAddress())
                        .limit(MAX_ADDRESSES)
                        .toList());
    }

    public String name() {
        return name.text();
    }

    /** Returns the next client. Cancelling the result leaves that client to the next call. */
    public synchronized CompletableFuture<PortConnection> accept() {
        CompletableFuture<PortConnection> next = new CompletableFuture<>();
        acceptors.addLast(next);
        pair();
        return next;
    }

    @Override
    public void close() throws IOException {
        end(new IOException("the port was closed"));
        listener.close();
    }

    private void listen() {
        try {
            while (true) {
                Socket socket = listener.accept();
                Thread.ofVirtual().start(() -> handshake(socket));
            }
        } catch (IOException e) {
            end(e);
        }
    }

    private void handshake(Socket socket) {
        RendezvousLink link = null;
        try {
            link = new RendezvousLink(socket);
            begin(link);
            finish(link, PortConnection.admit(link, token));
        } catch (IOException stranger) {
            if (link != null) {
                finish(link, null);
            }
        }
    }

    private synchronized void begin(RendezvousLink link) {
        handshakes.addLast(link);
        if (handshakes.size() > MAX_HANDSHAKES) {
            handshakes.removeFirst().close();
        }
    }

    private synchronized void finish(RendezvousLink link, @Nullable PortConnection client) {
        if (handshakes.remove(link) && client != null) {
            clients.addLast(client);
            pair();
        } else {
            link.close();
        }
    }

    private synchronized void end(IOException cause) {
        end = end == null ? cause : end;
        pair();
    }

    private void pair() {
        if (end instanceof IOException cause) {
            handshakes.forEach(RendezvousLink::close);
            clients.forEach(PortConnection::close);
            acceptors.forEach(acceptor -> acceptor.completeExceptionally(cause));
            Stream.of(handshakes, clients, acceptors).forEach(ArrayDeque::clear);
        }
        while (!clients.isEmpty() && !acceptors.isEmpty()) {
            if (acceptors.removeFirst().complete(clients.getFirst())) {
                clients.removeFirst();
            }
        }
    }
}
