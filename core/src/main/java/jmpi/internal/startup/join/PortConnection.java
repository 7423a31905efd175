package jmpi.internal.startup.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import jmpi.internal.transport.auth.ControlLink;
import jmpi.internal.transport.auth.ControlLink.Kind;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.ListenAddresses;

/** A connection through a {@link Port}, whose two ends have shown that they have its name. Its calls block. */
public final class PortConnection implements AutoCloseable {

    private static final int CONNECT_MS = 3000;
    private static final String SERVER_GONE = "the port was closed, or its server went away";

    private final ControlLink link;
    private final boolean isServer;

    private PortConnection(ControlLink link, boolean isServer) {
        this.link = link;
        this.isServer = isServer;
    }

    public static PortConnection connect(String portName) throws IOException {
        PortName name = PortName.parse(portName);
        boolean isNear = name.addresses().isEmpty() || name.network().equals(ListenAddresses.ownNetwork());
        List<String> addresses =
                isNear ? List.of(InetAddress.getLoopbackAddress().getHostAddress()) : name.addresses();
        StringJoiner troubles = new StringJoiner("; ");
        for (String address : addresses) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(InetAddress.ofLiteral(address), name.port()), CONNECT_MS);
                ControlLink link = new ControlLink(socket);
                name.handshake().introduce(link, "");
                return new PortConnection(link, false);
            } catch (IOException | IllegalArgumentException e) {
                socket.close();
                troubles.add(address + ": " + Objects.requireNonNullElse(e.getMessage(), "it hung up"));
            }
        }
        throw new IOException("cannot connect to " + name + ", which may have been closed (" + troubles + ")");
    }

    static PortConnection admit(Handshake.Client client) {
        client.admit();
        return new PortConnection(client.link(), true);
    }

    /**
     * Tells the client that it is accepted, and returns false if the client has gone. The server's accept must then
     * wait for another client.
     */
    public boolean offer() {
        try {
            send("");
            var _ = receive();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** The client's side of {@link #offer}. */
    public void awaitOffer() throws IOException {
        try {
            send(receive());
        } catch (IOException e) {
            throw new IOException(SERVER_GONE, e);
        }
    }

    public void send(String text) throws IOException {
        link.send(Kind.GATHER, text);
    }

    public String receive() throws IOException {
        return link.receive().text();
    }

    /** Swaps texts with the other end. The server receives first, since two long sends at once could both block. */
    public String exchange(String own) throws IOException {
        try {
            if (!isServer) {
                send(own);
            }
            String theirs = receive();
            if (isServer) {
                send(own);
            }
            return theirs;
        } catch (IOException e) {
            throw new IOException(isServer ? "the client went away" : SERVER_GONE, e);
        }
    }

    @Override
    public void close() {
        link.close();
    }
}
