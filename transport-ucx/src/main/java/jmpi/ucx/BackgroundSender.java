package jmpi.ucx;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Sends the frames that a rank left behind when it went on computing: a burst's batch, and those that wait for room or
 * for a connection, which UCX makes only while it is called.
 *
 * <p>The rank brackets each use of UCX with {@link #enter} and {@link #leave}. They take a lock only while such frames
 * exist, and the thread touches UCX only then.
 */
final class BackgroundSender implements Runnable {
    private static final long PERIOD_NS = 500_000;

    /** The thread keeps looking for this many periods after its last work, which saves the rank from waking it. */
    private static final int PERIODS_BEFORE_SLEEP = 40;

    private final BooleanSupplier hasWork;
    private final Runnable work;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition activated = lock.newCondition();

    // Only the rank uses depth and isLocking.
    private int depth;
    private boolean isLocking;

    // The lock guards the rest.
    private boolean isActive;
    private boolean wasActive;
    private boolean hasRankPolled;
    private boolean hasWorked;
    private boolean isStarted;
    private boolean isStopped;

    BackgroundSender(BooleanSupplier hasWork, Runnable work) {
        this.hasWork = hasWork;
        this.work = work;
    }

    void enter() {
        if (depth++ == 0 && isLocking) {
            lock.lock();
        }
    }

    void leave() {
        if (--depth == 0 && (isLocking || hasWork.getAsBoolean())) {
            handOver(hasWork.getAsBoolean());
        }
    }

    /** As {@link #leave}, but keeps the thread out of UCX, where it would consume the rank's wake-up events. */
    void leaveToSleep() {
        if (--depth == 0 && isLocking) {
            handOver(false);
        }
    }

    /** Notes that the rank is polling UCX itself, so the thread skips a period. Call it between enter and leave. */
    void onPoll() {
        if (isLocking) {
            hasRankPolled = true;
        }
    }

    /** Between enter and leave, tells whether the thread has called UCX since this was last asked. */
    boolean hasTakenEvents() {
        boolean taken = hasWorked;
        hasWorked = false;
        return taken;
    }

    /** Afterwards the thread never touches UCX. */
    void stop() {
        lock.lock();
        try {
            isStopped = true;
            activated.signal();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void run() {
        for (int idle = 0; ; idle++) {
            LockSupport.parkNanos(PERIOD_NS);
            lock.lock();
            try {
                if (isStopped) {
                    return;
                }
                if (isActive && !hasRankPolled && hasWork.getAsBoolean()) {
                    hasWorked = true;
                    wasActive = true;
                    work.run();
                }
                idle = wasActive ? 0 : idle;
                hasRankPolled = false;
                wasActive = false;
                while (idle >= PERIODS_BEFORE_SLEEP && !wasActive && !isStopped) {
                    activated.awaitUninterruptibly();
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private void handOver(boolean activates) {
        if (!isLocking) {
            lock.lock();
        }
        try {
            isLocking = activates;
            isActive = activates;
            if (activates && !wasActive) {
                wasActive = true;
                activated.signal();
                if (!isStarted) {
                    isStarted = true;
                    Thread.ofPlatform().name("jmpi-sender").daemon().start(this);
                }
            }
        } finally {
            lock.unlock();
        }
    }
}
