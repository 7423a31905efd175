package jmpi.launcher.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import jmpi.launcher.job.RemoteShell;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.util.Installation;
import org.jspecify.annotations.Nullable;

/**
 * The connection between an agent and its parent in the launch tree, over the streams of ssh or srun.
 *
 * <p>A message is one line with a prefix, because srun buffers by lines and login scripts print lines of their own. An
 * idle end sends an empty message, the heartbeat, twice a second. Both ends are small JVMs that run none of the user's
 * code, so silence means a dead host or network, and never a busy rank.
 */
public final class AgentConnection {

    private static final Duration HEARTBEAT_INTERVAL = Duration.ofMillis(500);
    private static final String HANDSHAKE_PREFIX = "@jmpi-agent ";
    private static final String MESSAGE_PREFIX = "@jmpi:";
    private static final long MAX_QUEUED_CHARS = 1 << 20;
    private static final ObjectInputFilter ALLOWED_CLASSES =
            ObjectInputFilter.Config.createFilter("jmpi.**;java.base/*;!*");

    private final Queue<String> queue = new ArrayDeque<>();
    private final AtomicLong missedHeartbeats = new AtomicLong();
    private long queuedChars;
    private boolean isClosing;
    private volatile boolean isClosed;
    private volatile boolean isReading;
    private volatile Duration timeout = RemoteShell.DEFAULT_LINK_TIMEOUT;

    public void setTimeout(Duration limit) {
        timeout = limit;
    }

    /** Queues the line that an agent starts with, which any version can read. */
    public void sendHandshake() {
        enqueue("\n" + HANDSHAKE_PREFIX + Installation.version(), false);
    }

    /** Returns the agent's version, or nothing if the stream ends first. */
    public Optional<String> awaitHandshake(BufferedReader lines) throws IOException {
        return nextLineWithPrefix(lines, HANDSHAKE_PREFIX);
    }

    /** Queues a message. Only rank output blocks on a full queue: other messages are few, and must not be delayed. */
    public void send(Serializable message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        enqueue(
                MESSAGE_PREFIX + Base64.getEncoder().encodeToString(bytes.toByteArray()),
                message instanceof Event.Output);
    }

    /** Returns the next message, or null at the end of the stream. */
    public <T> @Nullable T receive(BufferedReader lines, Class<T> type) throws IOException {
        Optional<String> line;
        do {
            line = nextLineWithPrefix(lines, MESSAGE_PREFIX);
        } while (line.isPresent() && line.get().isEmpty());
        if (line.isEmpty()) {
            return null;
        }
        try (ObjectInputStream objects = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(line.get())))) {
            objects.setObjectInputFilter(ALLOWED_CLASSES);
            return type.cast(objects.readObject());
        } catch (ClassNotFoundException | IllegalArgumentException e) {
            throw new IOException("a message was cut short or comes from another build of jmpi", e);
        }
    }

    public void startWriting(OutputStream stream) {
        Thread.ofPlatform().daemon().name("link-writer").start(() -> write(stream));
    }

    /**
     * Runs {@code onTimeout} if the reader waits for the whole timeout. Heartbeats are counted rather than time, so
     * that a process that was suspended does not blame its peer.
     */
    public void monitorHeartbeats(Runnable onTimeout) {
        Thread.ofPlatform().daemon().name("link-watch").start(() -> {
            while (!isClosed) {
                LockSupport.parkNanos(HEARTBEAT_INTERVAL.toNanos());
                if (isReading
                        && missedHeartbeats.incrementAndGet() > timeout.dividedBy(HEARTBEAT_INTERVAL)
                        && !isClosed) {
                    onTimeout.run();
                    return;
                }
            }
        });
    }

    /** Waits until everything queued has been written, or the connection has been closed. */
    public synchronized void flushAndClose() throws InterruptedException {
        isClosing = true;
        notifyAll();
        while (!isClosed) {
            wait();
        }
    }

    /** Drops what is queued and whatever is sent later. */
    public synchronized void close() {
        isClosed = true;
        notifyAll();
    }

    private Optional<String> nextLineWithPrefix(BufferedReader lines, String prefix) throws IOException {
        missedHeartbeats.set(0);
        isReading = true;
        try {
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.startsWith(prefix)) {
                    return Optional.of(line.substring(prefix.length()));
                }
            }
            return Optional.empty();
        } finally {
            isReading = false;
        }
    }

    private synchronized void enqueue(String line, boolean waitsForRoom) {
        try {
            while (waitsForRoom && queuedChars > MAX_QUEUED_CHARS && !isClosed) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new AssertionError("nothing interrupts a sender", e);
        }
        if (!isClosed) {
            queue.add(line);
            queuedChars += line.length();
            notifyAll();
        }
    }

    private synchronized @Nullable String nextToWrite() throws InterruptedException {
        Deadline heartbeatDue = Deadline.after(HEARTBEAT_INTERVAL);
        while (queue.isEmpty() && !isClosing && !isClosed && !heartbeatDue.hasPassed()) {
            TimeUnit.NANOSECONDS.timedWait(this, heartbeatDue.remainingNs());
        }
        if (isClosed || queue.isEmpty()) {
            return isClosed || isClosing ? null : MESSAGE_PREFIX;
        }
        queuedChars -= queue.element().length();
        notifyAll();
        return queue.remove();
    }

    private void write(OutputStream stream) {
        try (stream) {
            for (String line; (line = nextToWrite()) != null; ) {
                stream.write((line + "\n").getBytes(UTF_8));
                stream.flush();
            }
        } catch (IOException | InterruptedException e) {
            // The reader meets the same broken connection, and says what became of the other end.
        }
        close();
    }
}
