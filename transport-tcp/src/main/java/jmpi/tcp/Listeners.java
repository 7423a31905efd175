package jmpi.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jmpi.internal.transport.auth.HandshakeServer;
import jmpi.internal.transport.auth.ListenAddresses;
import jmpi.internal.transport.auth.Token;

/** A rank's listening sockets: one for all interfaces, or one for each address of those that the user has named. */
final class Listeners implements AutoCloseable {
    /** The kernel keeps the connections that come while a rank is stopped, up to its own limit. */
    private static final int BACKLOG = 65_535;

    private static final int MIN_UNFINISHED = 64;
    private static final int MAX_UNFINISHED = 1024;

    final TcpAddress address;

    private final List<HandshakeServer> servers = new ArrayList<>();

    /** Nothing is accepted before {@link #start}. */
    Listeners(List<String> interfaces, int peers, HandshakeServer.Listener listener) throws IOException {
        List<InetAddress> reachable = reachableAt(interfaces);
        List<InetSocketAddress> published = new ArrayList<>();
        this.address = new TcpAddress(ListenAddresses.ownNetwork(), Token.newSecret(), published);
        try {
            if (interfaces.isEmpty()) {
                int port = listen(new InetSocketAddress(0), peers, listener);
                reachable.forEach(each -> published.add(new InetSocketAddress(each, port)));
            } else {
                for (InetAddress each : reachable) {
                    published.add(new InetSocketAddress(each, listen(new InetSocketAddress(each, 0), peers, listener)));
                }
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Without a choice of the user's, loopback comes first. */
    static List<InetAddress> reachableAt(List<String> interfaces) throws IOException {
        if (!interfaces.isEmpty()) {
            var _ = ListenAddresses.first(interfaces);
            return ListenAddresses.of(interfaces);
        }
        return Stream.concat(
                        Stream.of(InetAddress.getLoopbackAddress()),
                        ListenAddresses.all().stream().filter(each -> !each.isLoopbackAddress()))
                .toList();
    }

    void start() {
        servers.forEach(HandshakeServer::start);
    }

    @Override
    public void close() throws IOException {
        for (HandshakeServer server : servers) {
            server.close();
        }
    }

    private int listen(InetSocketAddress at, int peers, HandshakeServer.Listener listener) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        servers.add(new HandshakeServer(
                channel.socket(), address.handshake(), Math.clamp(peers, MIN_UNFINISHED, MAX_UNFINISHED), listener));
        return channel.bind(at, BACKLOG).socket().getLocalPort();
    }
}
