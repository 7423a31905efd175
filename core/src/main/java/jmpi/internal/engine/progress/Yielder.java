package jmpi.internal.engine.progress;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Yields the core for as long as that is cheap. A thread that yields to a busy program gets the core back only after
 * that program's whole time slice, while one that sleeps takes it back as soon as it is woken.
 */
final class Yielder {
    /** Less than a time slice, and more than another rank of a full host takes to answer and yield in turn. */
    private static final long SLOW_YIELD_NS = 500_000;

    /** The next try comes after this many times the loss, so tries cost about 3% of the time. */
    private static final int PAUSE_PER_LOSS = 32;

    private static final long MAX_PAUSE_NS = 1_000_000_000;

    private static final int YIELDS_PER_PARK = 32;

    private long resumeNs = System.nanoTime();

    /**
     * Yields for a caller that may poll without end. Virtual threads that only yield take turns in their carrier's own
     * queue, and it never looks at the shared one, where new and woken threads wait. So they park now and then.
     */
    static void letOthersRun() {
        if (Thread.currentThread().isVirtual() && ThreadLocalRandom.current().nextInt(YIELDS_PER_PARK) == 0) {
            LockSupport.parkNanos(1);
        } else {
            Thread.yield();
        }
    }

    /** Returns false, having yielded or not, if the caller had better sleep. */
    boolean tryYield() {
        long startNs = System.nanoTime();
        if (startNs - resumeNs < 0) {
            return false;
        }
        Thread.yield();
        long endNs = System.nanoTime();
        if (endNs - startNs < SLOW_YIELD_NS) {
            return true;
        }
        resumeNs = endNs + Math.min(MAX_PAUSE_NS, PAUSE_PER_LOSS * (endNs - startNs));
        return false;
    }
}
