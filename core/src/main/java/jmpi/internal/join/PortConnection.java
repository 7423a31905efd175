package jmpi.internal.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import jmpi.internal.join.RendezvousLink.Kind;
import jmpi.internal.join.RendezvousLink.Message;

/** A connection through a {@link Port}, whose two ends have shown that they have its name. Its calls block. */
public final class PortConnection implements AutoCloseable {
    private static final String VERSION = "jmpi-port-1";
    private static final int CONNECT_MS = 3000;

    private final RendezvousLink link;
    private final boolean isServer;

    private PortConnection(RendezvousLink link, boolean isServer) {
        this.link = link;
        this.isServer = isServer;
    }

    public static PortConnection connect(String portName) throws IOException {
        PortName name = PortName.parse(portName);
        boolean isNear = name.addresses().isEmpty() || name.network().equals(PortName.ownNetwork());
        List<String> addresses =
                isNear ? List.of(InetAddress.getLoopbackAddress().getHostAddress()) : name.addresses();
        StringJoiner troubles = new StringJoiner("; ");
        for (String address : addresses) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(InetAddress.ofLiteral(address), name.port()), CONNECT_MS);
                return introduce(new RendezvousLink(socket), new Token(name.secret()));
            } catch (IOException | IllegalArgumentException e) {
                socket.close();
                troubles.add(address + ": " + Objects.requireNonNullElse(e.getMessage(), "it hung up"));
            }
        }
        throw new IOException("cannot connect to " + name + ", which may have been closed (" + troubles + ")");
    }

    static PortConnection admit(RendezvousLink link, Token token) throws IOException {
        String challenge = VERSION + " " + token.newNonce();
        link.send(Kind.CHALLENGE, challenge);
        String[] answer = link.receiveShort().text().split(" ", 2);
        if (answer.length != 2 || !token.hasSigned(answer[0], Kind.JOIN.name(), challenge, answer[1])) {
            link.send(Kind.REFUSED, "");
            throw new ProtocolException("it does not have the port's name");
        }
        link.send(Kind.ADMITTED, token.sign(Kind.ADMITTED.name(), challenge, answer[1]));
        return new PortConnection(link, true);
    }

    /** The server listens first, since two long texts that crossed would fill both sockets. */
    public String exchange(String own) throws IOException {
        try {
            if (!isServer) {
                link.send(Kind.GATHER, own);
            }
            String theirs = link.receive().text();
            if (isServer) {
                link.send(Kind.GATHER, own);
            }
            return theirs;
        } catch (IOException e) {
            throw new IOException(
                    isServer ? "the client went away" : "the port was closed, or its server went away", e);
        }
    }

    @Override
    public void close() {
        link.close();
    }

    private static PortConnection introduce(RendezvousLink link, Token token) throws IOException {
        String challenge = link.receiveShort().text();
        if (!challenge.startsWith(VERSION + " ")) {
            throw new ProtocolException("it is no port of this version of jmpi");
        }
        String nonce = token.newNonce();
        link.send(Kind.JOIN, token.sign(Kind.JOIN.name(), challenge, nonce) + " " + nonce);
        Message verdict = link.receiveShort();
        if (!token.hasSigned(verdict.text(), Kind.ADMITTED.name(), challenge, nonce)) {
            throw new ProtocolException("it has another name");
        }
        return new PortConnection(link, false);
    }
}
