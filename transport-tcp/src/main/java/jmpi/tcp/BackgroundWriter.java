package jmpi.tcp;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Writes the output that a rank left behind when it went on computing. Callers hold the lock. */
final class BackgroundWriter {
    private static final long PERIOD_NS = 500_000;

    /** For a peer that reads nothing, the period grows to this. */
    private static final long MAX_PERIOD_NS = 16_000_000;

    /** The thread keeps looking for this many periods after its last work, which saves the rank from waking it. */
    private static final int PERIODS_BEFORE_SLEEP = 40;

    /** Set by each poll of the rank. A poll flushes the output, so the thread then skips its next flush. */
    boolean hasRankPolled;

    private final Connections connections;
    private final FrameWriter writer;
    private @Nullable Thread thread;
    private boolean isAsleep;
    private boolean wasNeeded;
    private long periodNs = PERIOD_NS;

    BackgroundWriter(Connections connections, FrameWriter writer) {
        this.connections = connections;
        this.writer = writer;
    }

    /** Starts or wakes the thread, after a send has left output unwritten. */
    void onOutput() {
        wasNeeded = true;
        if (thread == null) {
            thread = Thread.ofPlatform().name("jmpi-sender").daemon().start(this::run);
        } else if (isAsleep || periodNs > PERIOD_NS) {
            isAsleep = false;
            periodNs = PERIOD_NS;
            LockSupport.unpark(thread);
        }
    }

    /** Wakes the thread so that it exits. The caller has set {@link Connections#isClosing}. */
    void stop() {
        LockSupport.unpark(thread);
    }

    private void run() {
        long sleepNs = PERIOD_NS;
        for (int idle = 0; ; ) {
            // Clear the interrupt flag, or every later park would return at once.
            var _ = Thread.interrupted();
            LockSupport.parkNanos(sleepNs);
            // If the lock is taken, the rank is probably in the transport and flushes the output itself.
            if (!connections.lock.tryLock()) {
                sleepNs = PERIOD_NS;
                continue;
            }
            try {
                if (connections.isClosing) {
                    return;
                }
                if (writer.hasOutput() && !hasRankPolled) {
                    flush();
                }
                idle = wasNeeded || writer.hasOutput() ? 0 : idle + 1;
                wasNeeded = false;
                hasRankPolled = false;
                isAsleep = idle >= PERIODS_BEFORE_SLEEP;
                sleepNs = isAsleep ? Long.MAX_VALUE : periodNs;
            } finally {
                connections.lock.unlock();
            }
        }
    }

    private void flush() {
        if (writer.flush()) {
            periodNs = PERIOD_NS;
            connections.watcher.wake();
        } else {
            periodNs = Math.min(2 * periodNs, MAX_PERIOD_NS);
        }
    }
}
