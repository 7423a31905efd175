package jmpi.launcher.util;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A point in time on the monotonic clock. */
public record Deadline(long startNs, long delayNs) {
    public static final Deadline PASSED = after(Duration.ZERO);
    public static final Deadline NEVER = new Deadline(System.nanoTime(), Long.MAX_VALUE);

    public static Deadline after(Duration delay) {
        return new Deadline(System.nanoTime(), TimeUnit.NANOSECONDS.convert(delay));
    }

    public long remainingNs() {
        return Math.max(0, delayNs - (System.nanoTime() - startNs));
    }

    /** Returns the earlier of the two. */
    public Deadline min(Deadline other) {
        return remainingNs() <= other.remainingNs() ? this : other;
    }

    public boolean hasPassed() {
        return remainingNs() == 0;
    }
}
