package jmpi.internal.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/**
 * The connection between rank 0 and another rank. A message is a kind and a text.
 *
 * <pre>
 * rank 0                                        another rank
 *   |-- CHALLENGE: version, nonce ------------------>|
 *   |&lt;-- JOIN: signature, nonce, rank, size ---------|
 *   |-- ADMITTED: signature, or REFUSED: why ------->|
 *   |&lt;-- MISSING, if it has waited long enough ------|   answered by MISSING: who
 *   |-- COMPLETE, once all have joined ------------->|
 *   |&lt;-- GATHER: its text ---------------------------|   answered by GATHER: all texts, a line each
 *   |-- DEATH: a rank whose link broke ------------->|
 *   |&lt;-- ABORT: rank, message; rank 0 passes it on ->|
 *   |&lt;-- LEAVE, from whichever closes first -------->|
 * </pre>
 *
 * <p>The link then stays idle. The kernels' keepalives thus find a lost host, and a rank that a long collection or a
 * debugger has stopped is never taken for dead.
 */
final class RendezvousLink implements AutoCloseable {
    static final String VERSION = "jmpi-rendezvous-1";

    /** How long the other side has for each step of the handshake. */
    static final int HANDSHAKE_MS = 10_000;

    /** How long the ranks have for each step of opening their transports. */
    static final Duration GATHER_TIMEOUT = Duration.ofMinutes(2);

    static final int MAX_HANDSHAKE_BYTES = 1024;

    private static final int KEEPALIVE_SECONDS = 3;
    private static final int KEEPALIVE_PROBES = 5;

    enum Kind {
        CHALLENGE,
        JOIN,
        ADMITTED,
        REFUSED,
        MISSING,
        COMPLETE,
        GATHER,
        DEATH,
        ABORT,
        LEAVE
    }

    record Message(Kind kind, String text) {}

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    RendezvousLink(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEPALIVE_SECONDS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEPALIVE_SECONDS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_PROBES);
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        this.out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    /** A link that has broken drops the message, and its reader meets the failure. */
    synchronized void send(Kind kind, String text) {
        try {
            byte[] bytes = text.getBytes(UTF_8);
            out.writeByte(kind.ordinal());
            out.writeInt(bytes.length);
            out.write(bytes);
            out.flush();
        } catch (IOException broken) {
            close();
        }
    }

    /** Takes a message of the handshake, which may come from anybody. */
    Message receiveShort() throws IOException {
        return receive(HANDSHAKE_MS, MAX_HANDSHAKE_BYTES);
    }

    Message receive() throws IOException {
        return receive(0, Integer.MAX_VALUE);
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Nothing is left to release.
        }
    }

    private Message receive(int timeoutMs, int maxBytes) throws IOException {
        socket.setSoTimeout(timeoutMs);
        int kind = in.readUnsignedByte();
        int length = kind < Kind.values().length ? in.readInt() : -1;
        if (length < 0 || length > maxBytes) {
            throw new ProtocolException("it does not speak jmpi's protocol");
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return new Message(Kind.values()[kind], new String(bytes, UTF_8));
    }
}
