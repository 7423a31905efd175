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

    /** Set by each poll, which does the work itself. */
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

    /** Follows a send that has left output. */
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

    /** Follows the start of closing. */
    void stop() {
        LockSupport.unpark(thread);
    }

    private void run() {
        long sleepNs = PERIOD_NS;
        for (int idle = 0; ; ) {
            // An interrupt would end every later wait too.
            var _ = Thread.interrupted();
            LockSupport.parkNanos(sleepNs);
            // A rank that holds the lock is at work.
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
