package jmpi.launcher;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A moment on the monotonic clock. */
record Deadline(long startNs, long delayNs) {
    static final Deadline PASSED = after(Duration.ZERO);
    static final Deadline NEVER = new Deadline(System.nanoTime(), Long.MAX_VALUE);

    static Deadline after(Duration delay) {
        return new Deadline(System.nanoTime(), TimeUnit.NANOSECONDS.convert(delay));
    }

    long remainingNs() {
        return Math.max(0, delayNs - (System.nanoTime() - startNs));
    }

    /** Returns the earlier of the two. */
    Deadline or(Deadline other) {
        return remainingNs() <= other.remainingNs() ? this : other;
    }

    boolean hasPassed() {
        return remainingNs() == 0;
    }
}
