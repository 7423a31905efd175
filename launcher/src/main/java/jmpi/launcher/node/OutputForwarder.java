package jmpi.launcher.node;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/** Copies one output stream of a rank to the launcher, in whole lines, on a thread of its own. */
final class OutputForwarder {
    private static final int MAX_LINE_BYTES = 1 << 20;
    private static final Duration PROMPT_DELAY = Duration.ofMillis(100);
    private static final Duration IDLE_TIMEOUT = Duration.ofMillis(500);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(5);

    private final InputStream source;
    private final int rank;
    private final boolean isError;
    private final boolean isTty;
    private final StartupCheck startup;
    private final EventSink events;
    private final Thread thread = Thread.ofPlatform().daemon().name("output").unstarted(this::run);
    private byte[] pending = new byte[8192];
    private int length;
    private volatile Deadline partialLineDeadline = Deadline.NEVER;

    /** When the current read will count as idle. It is NEVER while the thread is not in a read. */
    private volatile Deadline idleDeadline = Deadline.NEVER;

    OutputForwarder(Process process, int rank, boolean isError, boolean isTty, StartupCheck startup, EventSink events) {
        this.source = isError ? process.getErrorStream() : process.getInputStream();
        this.rank = rank;
        this.isError = isError;
        this.isTty = isTty;
        this.startup = startup;
        this.events = events;
    }

    void start() {
        thread.start();
    }

    /**
     * Waits until all that the ranks wrote has been passed on. A background process that a rank left behind can keep
     * the stream open for ever, so an idle stream counts as ended too.
     */
    static void drain(List<OutputForwarder> forwardersOfExitedRanks) throws InterruptedException {
        Deadline earliest = Deadline.after(IDLE_TIMEOUT);
        for (OutputForwarder forwarder : forwardersOfExitedRanks) {
            while (!forwarder.thread.join(POLL_INTERVAL)) {
                if (earliest.hasPassed() && forwarder.idleDeadline.hasPassed()) {
                    forwarder.forwardAll();
                    break;
                }
            }
        }
    }

    private void run() {
        byte[] chunk = new byte[8192];
        try (source) {
            for (int count = read(chunk); count >= 0; count = read(chunk)) {
                if (append(chunk, count) && isTty && (endsAfterCarriageReturn(chunk, count) || staysUnfinished())) {
                    forwardAll();
                }
            }
        } catch (IOException e) {
            events.fail(1, "cannot read the output of rank " + rank + ": " + e.getMessage());
        }
        forwardAll();
    }

    private int read(byte[] chunk) throws IOException {
        idleDeadline = Deadline.after(IDLE_TIMEOUT);
        int count = source.read(chunk);
        idleDeadline = Deadline.NEVER;
        return count;
    }

    /** Forwards the lines that the chunk completes, and returns whether an unfinished one remains. */
    private synchronized boolean append(byte[] chunk, int count) {
        if (length + count > pending.length) {
            pending = Arrays.copyOf(pending, 2 * pending.length);
        }
        System.arraycopy(chunk, 0, pending, length, count);
        length += count;
        int unfinished = 0;
        while (unfinished < count && chunk[count - 1 - unfinished] != '\n') {
            unfinished++;
        }
        if (unfinished < count) {
            forward(length - unfinished);
        } else if (length > MAX_LINE_BYTES) {
            forwardAll();
        }
        return length > 0;
    }

    /** Detects a progress bar, which redraws its line after a carriage return and prints no newline. */
    private static boolean endsAfterCarriageReturn(byte[] chunk, int count) {
        int last = count - 1;
        while (last >= 0 && chunk[last] != '\r' && chunk[last] != '\n') {
            last--;
        }
        return last >= 0 && chunk[last] == '\r';
    }

    /** Whether the line has been unfinished for long, as after a prompt or in a row of dots. */
    private boolean staysUnfinished() throws IOException {
        partialLineDeadline = partialLineDeadline.min(Deadline.after(PROMPT_DELAY));
        while (source.available() == 0 && !partialLineDeadline.hasPassed()) {
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        }
        return partialLineDeadline.hasPassed();
    }

    private synchronized void forwardAll() {
        if (length > 0) {
            forward(length);
        }
    }

    private void forward(int count) {
        if (startup.canStart()) {
            events.post(new Event.Output(rank, isError, Arrays.copyOf(pending, count)));
        }
        partialLineDeadline = Deadline.NEVER;
        length -= count;
        System.arraycopy(pending, count, pending, 0, length);
    }
}
