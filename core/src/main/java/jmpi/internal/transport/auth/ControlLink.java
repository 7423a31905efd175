package jmpi.internal.transport.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;

/**
 * A connection on which jmpi's processes find and admit each other. A message is a kind and a text.
 *
 * <p>The kernels' keepalives find a lost host, so a rank that a long collection or a debugger has stopped is never
 * taken for dead.
 */
public final class ControlLink implements AutoCloseable {

    /** How long the other side has for each step of the handshake. */
    public static final int HANDSHAKE_MS = 10_000;

    private static final int MAX_HANDSHAKE_BYTES = 1024;

    private static final Duration DEFAULT_SILENCE = Duration.ofSeconds(18);

    private static final int MAX_KEEPALIVE_SECONDS = 32_767;
    private static final int KEEPALIVE_PROBES = 5;

    public enum Kind {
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

    public record Message(Kind kind, String text) {}

    private final Socket socket;
    /** It has no buffer, since what follows the handshake may be read in another way. */
    private final InputStream in;

    private final DataOutputStream out;

    public ControlLink(Socket socket) throws IOException {
        this(socket, DEFAULT_SILENCE);
    }

    public ControlLink(Socket socket, Duration mostSilence) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        keepAliveFor(mostSilence);
        this.in = socket.getInputStream();
        this.out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    /** Has the kernel break the idle connection once the other host has not answered for this long. */
    public void keepAliveFor(Duration mostSilence) throws IOException {
        int seconds = Math.clamp(mostSilence.toSeconds() / (KEEPALIVE_PROBES + 1), 1, MAX_KEEPALIVE_SECONDS);
        socket.setKeepAlive(true);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, seconds);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, seconds);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_PROBES);
    }

    public Socket socket() {
        return socket;
    }

    /** A link that has broken drops the message, and its reader meets the failure. */
    public synchronized void send(Kind kind, String text) {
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

    /** Takes a message of the handshake, which may come from anybody. A timeout of 0 is none. */
    Message receiveShort(int timeoutMs) throws IOException {
        return receive(timeoutMs, MAX_HANDSHAKE_BYTES);
    }

    public Message receive() throws IOException {
        return receive(0, Integer.MAX_VALUE);
    }

    @Override
    public void close() {
        close(socket);
    }

    static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Nothing is left to release.
        }
    }

    private Message receive(int timeoutMs, int maxBytes) throws IOException {
        long startNs = System.nanoTime();
        int kind = Byte.toUnsignedInt(read(1, startNs, timeoutMs)[0]);
        int length = kind < Kind.values().length
                ? ByteBuffer.wrap(read(Integer.BYTES, startNs, timeoutMs)).getInt()
                : -1;
        if (length < 0 || length > maxBytes) {
            throw new ProtocolException("it does not speak jmpi's protocol");
        }
        return new Message(Kind.values()[kind], new String(read(length, startNs, timeoutMs), UTF_8));
    }

    /** The limit is for the whole message, which a stranger might send a byte at a time. */
    private byte[] read(int length, long startNs, int timeoutMs) throws IOException {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            long leftMs = timeoutMs - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs);
            if (timeoutMs > 0 && leftMs <= 0) {
                throw new SocketTimeoutException("it did not answer in time");
            }
            socket.setSoTimeout(timeoutMs == 0 ? 0 : (int) leftMs);
            int got = in.read(bytes, done, length - done);
            if (got < 0) {
                throw new EOFException();
            }
            done += got;
        }
        return bytes;
    }
}
