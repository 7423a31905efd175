package jmpi.internal.startup.join;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;

/** The time by which all ranks must have come. */
record Deadline(Duration timeout, long endNs) {
    private static final long RETRY_MS = 100;

    Deadline(Duration timeout) {
        this(timeout, System.nanoTime() + timeout.toNanos());
    }

    boolean hasPassed() {
        return System.nanoTime() - endNs >= 0;
    }

    /** Returns the milliseconds left, but at least 1, since a socket timeout of 0 means no limit. */
    int leftMs() {
        return Math.clamp(Duration.ofNanos(endNs - System.nanoTime()).toMillis() + 1, 1, Integer.MAX_VALUE);
    }

    /** Waits before another try, or throws with the reason why the last one failed. */
    void pauseOrThrow(String reason) throws IOException {
        if (hasPassed()) {
            throw expired(reason);
        }
        try {
            Thread.sleep(RETRY_MS);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    IOException expired(String reason) {
        return new IOException("after " + timeout.toSeconds() + " s (JMPI_JOIN_TIMEOUT), " + reason);
    }

    static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("the thread was interrupted");
    }
}
