package jmpi.internal.transport.auth;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.locks.LockSupport;

/**
 * Accepts connections, and passes on those that finish a {@link Handshake}. Strangers hold a bounded number of
 * descriptors and threads, each for a bounded time.
 */
public final class HandshakeServer implements AutoCloseable {
    /** Its methods run on the server's threads. */
    public interface Listener {
        /** Takes over the link, on a thread of the connection's own. */
        void onClient(Handshake.Client client);

        /** Hears that a connection could not be accepted, as when descriptors have run out. The server tries again. */
        void onFailure(IOException cause);
    }

    private static final long STACK_BYTES = 256 << 10;

    private static final long RETRY_NS = 20_000_000;

    private final ServerSocket socket;

    private final Handshake handshake;

    private final int maxUnfinished;

    private final Listener listener;

    private final SequencedSet<Socket> unfinished = new LinkedHashSet<>();

    /** Past so many unfinished handshakes the oldest is dropped, and a real client then tries again. */
    public HandshakeServer(ServerSocket bound, Handshake handshake, int maxUnfinished, Listener listener) {
        this.socket = bound;
        this.handshake = handshake;
        this.maxUnfinished = maxUnfinished;
        this.listener = listener;
    }

    public void start() {
        startThread(this::accept);
    }

    /** Stops listening, and ends the unfinished handshakes. */
    @Override
    public synchronized void close() throws IOException {
        socket.close();
        while (!unfinished.isEmpty()) {
            unfinished.removeFirst().close();
        }
    }

    private void accept() {
        while (!socket.isClosed()) {
            try {
                Socket connection = socket.accept();
                begin(connection);
                startHandshake(connection);
            } catch (IOException e) {
                if (!socket.isClosed()) {
                    listener.onFailure(e);
                    LockSupport.parkNanos(RETRY_NS);
                }
            }
        }
    }

    private void startHandshake(Socket connection) throws IOException {
        try {
            startThread(() -> shakeHands(connection));
        } catch (OutOfMemoryError noThread) {
            var _ = end(connection);
            connection.close();
            throw new IOException(noThread.getMessage(), noThread);
        }
    }

    private synchronized void begin(Socket connection) throws IOException {
        unfinished.add(connection);
        if (unfinished.size() > maxUnfinished || socket.isClosed()) {
            unfinished.removeFirst().close();
        }
    }

    /** Returns false if the connection has been dropped. */
    private synchronized boolean end(Socket connection) {
        return unfinished.remove(connection);
    }

    private void shakeHands(Socket connection) {
        Handshake.Client client;
        try {
            client = handshake.challenge(new ControlLink(connection));
        } catch (IOException stranger) {
            var _ = end(connection);
            ControlLink.close(connection);
            return;
        }
        if (end(connection)) {
            listener.onClient(client);
        }
    }

    private static void startThread(Runnable task) {
        Thread.ofPlatform()
                .name("jmpi-listener")
                .stackSize(STACK_BYTES)
                .daemon()
                .start(task);
    }
}
