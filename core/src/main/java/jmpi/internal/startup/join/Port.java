package jmpi.internal.startup.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.HandshakeServer;
import jmpi.internal.transport.auth.ListenAddresses;
import jmpi.internal.transport.auth.Token;
import org.jspecify.annotations.Nullable;

/** A TCP port that admits clients which know the secret in its name, and queues them until they are accepted. */
public final class Port implements AutoCloseable, HandshakeServer.Listener {
    /** Strangers that never answer can hold no more descriptors than this; the oldest gives way. */
    private static final int MAX_HANDSHAKES = 64;

    private static final int MAX_ADDRESSES = 8;

    private final HandshakeServer server;
    private final PortName name;

    private final ArrayDeque<PortConnection> clients = new ArrayDeque<>();
    private final ArrayDeque<CompletableFuture<PortConnection>> acceptors = new ArrayDeque<>();
    private @Nullable IOException end;

    /** @param address null for all of this host's */
    private Port(@Nullable InetAddress address, String network, List<InetAddress> advertised) throws IOException {
        ServerSocket listener = new ServerSocket(0, MAX_HANDSHAKES, address);
        this.name = new PortName(
                listener.getLocalPort(),
                network,
                Token.newSecret(),
                advertised.stream()
                        .map(each -> each.getHostAddress().split("%", 2)[0])
                        .toList());
        this.server = new HandshakeServer(listener, name.handshake(), MAX_HANDSHAKES, this);
        server.start();
    }

    /** Opens a port on the loopback address. {@code interfaces} is validated, but not used. */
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
                ListenAddresses.ownNetwork(),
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
        server.close();
    }

    @Override
    public synchronized void onClient(Handshake.Client client) {
        clients.addLast(PortConnection.admit(client));
        pair();
    }

    @Override
    public void onFailure(IOException cause) {
        end(cause);
    }

    private synchronized void end(IOException cause) {
        end = end == null ? cause : end;
        pair();
    }

    private void pair() {
        if (end instanceof IOException cause) {

            clients.forEach(PortConnection::close);
            acceptors.forEach(acceptor -> acceptor.completeExceptionally(cause));
            clients.clear();
            acceptors.clear();
        }
        while (!clients.isEmpty() && !acceptors.isEmpty()) {
            if (acceptors.removeFirst().complete(clients.getFirst())) {
                clients.removeFirst();
            }
        }
    }
}
