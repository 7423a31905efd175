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
 * Messages between a host and its agent on another, over the streams of ssh or srun.
 *
 * <p>A message is one marked line, because srun buffers by lines and login scripts print lines of their own. An idle
 * end sends an empty message twice a second. Both ends are small JVMs that run none of the user's code, so silence
 * means a dead host or network, and never a busy rank.
 */
public final class AgentConnection {

    private static final Duration BEAT = Duration.ofMillis(500);
    private static final String GREETING = "@jmpi-agent ";
    private static final String MARK = "@jmpi:";
    private static final long MAX_QUEUED_CHARS = 1 << 20;
    private static final ObjectInputFilter OWN_CLASSES =
            ObjectInputFilter.Config.createFilter("jmpi.**;java.base/*;!*");

    private final Queue<String> queue = new ArrayDeque<>();
    private final AtomicLong silentBeats = new AtomicLong();
    private long queuedChars;
    private boolean isClosing;
    private volatile boolean isClosed;
    private volatile boolean isListening;
    private volatile Duration timeout = RemoteShell.DEFAULT_LINK_TIMEOUT;

    public void setTimeout(Duration limit) {
        timeout = limit;
    }

    /** Queues the line that an agent starts with, which any version can read. */
    public void greet() {
        enqueue("\n" + GREETING + Installation.version(), false);
    }

    /** Returns the agent's version, or nothing if the stream ends first. */
    public Optional<String> awaitGreeting(BufferedReader lines) throws IOException {
        return nextMarked(lines, GREETING);
    }

    /** Only output waits for room. Other messages are few, and their senders must not be held up. */
    public void send(Serializable message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        enqueue(MARK + Base64.getEncoder().encodeToString(bytes.toByteArray()), message instanceof Event.Output);
    }

    /** Returns the next message, or null at the end of the stream. */
    public <T> @Nullable T receive(BufferedReader lines, Class<T> type) throws IOException {
        Optional<String> line;
        do {
            line = nextMarked(lines, MARK);
        } while (line.isPresent() && line.get().isEmpty());
        if (line.isEmpty()) {
            return null;
        }
        try (ObjectInputStream objects = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(line.get())))) {
            objects.setObjectInputFilter(OWN_CLASSES);
            return type.cast(objects.readObject());
        } catch (ClassNotFoundException | IllegalArgumentException e) {
            throw new IOException("a message was cut short or comes from another build of jmpi", e);
        }
    }

    public void startWriting(OutputStream stream) {
        Thread.ofPlatform().daemon().name("link-writer").start(() -> write(stream));
    }

    /**
     * Runs {@code onSilence} if the reader waits for the whole timeout. Beats are counted rather than time, so that a
     * process that was suspended does not blame its peer.
     */
    public void watch(Runnable onSilence) {
        Thread.ofPlatform().daemon().name("link-watch").start(() -> {
            while (!isClosed) {
                LockSupport.parkNanos(BEAT.toNanos());
                if (isListening && silentBeats.incrementAndGet() > timeout.dividedBy(BEAT) && !isClosed) {
                    onSilence.run();
                    return;
                }
            }
        });
    }

    /** Waits until everything queued has been written, or the link has been abandoned. */
    public synchronized void finish() throws InterruptedException {
        isClosing = true;
        notifyAll();
        while (!isClosed) {
            wait();
        }
    }

    /** Drops what is queued and whatever is sent later. */
    public synchronized void abandon() {
        isClosed = true;
        notifyAll();
    }

    private Optional<String> nextMarked(BufferedReader lines, String mark) throws IOException {
        silentBeats.set(0);
        isListening = true;
        try {
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.startsWith(mark)) {
                    return Optional.of(line.substring(mark.length()));
                }
            }
            return Optional.empty();
        } finally {
            isListening = false;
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
        Deadline beat = Deadline.after(BEAT);
        while (queue.isEmpty() && !isClosing && !isClosed && !beat.hasPassed()) {
            TimeUnit.NANOSECONDS.timedWait(this, beat.remainingNs());
        }
        if (isClosed || queue.isEmpty()) {
            return isClosed || isClosing ? null : MARK;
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
            // The reader meets the same broken link, and says what became of the other end.
        }
        abandon();
    }
}
