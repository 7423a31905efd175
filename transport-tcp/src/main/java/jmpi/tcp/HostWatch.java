package jmpi.tcp;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import jmpi.ffi.ThisProcess;
import jmpi.internal.transport.auth.ControlLink;

/**
 * Finds out whether a silent host can still be reached, by connecting to a listener there. Its kernel answers that even
 * for a rank that is stopped. The keepalives of the ranks' own connection would not do, since they pause while data is
 * unacknowledged.
 */
final class HostWatch {
    /** A probe starts once the host has been silent for the timeout divided by this, and may take the rest of it. */
    private static final int SHARE_BEFORE_PROBE = 3;

    private static final int CONNECT_MS = 1000;
    private static final long PAUSE_NS = 100_000_000;

    /** Set by each read from a rank there. */
    boolean hasSpoken;

    private final Duration silence;
    private final Duration patience;
    private volatile long heardNs = System.nanoTime();
    private volatile boolean isProbing;
    private volatile boolean isLost;

    HostWatch(Duration timeout) {
        this.silence = timeout.dividedBy(SHARE_BEFORE_PROBE);
        this.patience = timeout.minus(silence);
    }

    /** Tells whether the host is lost, and starts a probe if one is due. It never blocks, so callers poll it. */
    boolean isLost(InetSocketAddress listener) {
        if (hasSpoken) {
            hasSpoken = false;
            isLost = false;
            heardNs = System.nanoTime();
        } else if (!isLost && !isProbing && System.nanoTime() - heardNs > silence.toNanos()) {
            isProbing = true;
            Thread.ofPlatform().name("jmpi-probe").daemon().start(() -> probe(listener));
        }
        return isLost;
    }

    private void probe(InetSocketAddress listener) {
        long startNs = System.nanoTime();
        long deadlineNs = startNs + patience.toNanos();
        boolean hasAnswered = answers(listener, deadlineNs);
        while (!hasAnswered && System.nanoTime() - deadlineNs < 0) {
            LockSupport.parkNanos(PAUSE_NS);
            hasAnswered = answers(listener, deadlineNs);
        }
        // Far past the deadline, this process was probably suspended itself, so the failed probe proves nothing.
        isLost = !hasAnswered
                && heardNs - startNs <= 0
                && System.nanoTime() - deadlineNs < 2 * TimeUnit.MILLISECONDS.toNanos(CONNECT_MS);
        heardNs = System.nanoTime();
        isProbing = false;
    }

    private boolean answers(InetSocketAddress listener, long deadlineNs) {
        try (Socket socket = new Socket()) {
            socket.connect(
                    listener, Math.clamp(TimeUnit.NANOSECONDS.toMillis(deadlineNs - System.nanoTime()), 1, CONNECT_MS));
            awaitListener(socket);
            return true;
        } catch (ConnectException refused) {
            return true;
        } catch (IOException e) {
            // If this process is out of descriptors, the probe proves nothing, so count the host as reachable.
            return !ThisProcess.canOpen(1);
        }
    }

    /** Holds the probe's connection, with keepalives, until the rank answers. More probes would fill its backlog. */
    private void awaitListener(Socket socket) {
        try (ControlLink link = new ControlLink(socket, silence)) {
            var _ = link.socket().getInputStream().read();
        } catch (IOException broken) {
            // The next probe tells why.
        }
    }
}
