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

    /** After a slow yield, yielding stops for this many times its duration, so slow yields cost about 3%. */
    private static final int PAUSE_PER_LOSS = 32;

    private static final long MAX_PAUSE_NS = 1_000_000_000;

    private static final int YIELDS_PER_PARK = 32;

    private long resumeNs = System.nanoTime();

    /**
     * Yields for a caller that may poll without end. A virtual thread parks now and then instead: while threads only
     * yield, their carrier never looks at the scheduler's shared queue, where new and woken threads wait.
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
