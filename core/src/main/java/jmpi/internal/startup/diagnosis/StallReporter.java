package jmpi.internal.startup.diagnosis;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import jmpi.internal.engine.progress.BlockedWait;
import jmpi.internal.engine.progress.StallListener;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.pmi.PmiLine;

/**
 * Tells the launcher when this rank has long been blocked, and answers its stall queries. Only a thread that drives the
 * engine may inspect the engine, so a waiting thread answers. If none does in time, the rank is busy, and the answer
 * comes from the stack of the thread that started the rank.
 */
public final class StallReporter implements StallListener, Runnable {
    private static final long NOTICE_PERIOD_NS = 500_000_000;

    /** Longer than a waiting rank sleeps. */
    private static final long ANSWER_MS = 600;

    private final Launcher launcher;
    private final Thread rank = Thread.currentThread();
    private final AtomicBoolean asked = new AtomicBoolean();
    private long lastNoticeNs = System.nanoTime();

    public StallReporter(Launcher launcher) {
        this.launcher = launcher;
    }

    /** Takes a query, on the thread that reads the launcher's link. */
    @Override
    public void run() {
        asked.set(true);
        CompletableFuture.delayedExecutor(ANSWER_MS, TimeUnit.MILLISECONDS).execute(() -> {
            if (asked.getAndSet(false)) {
                launcher.tell(RankState.of(rank.getStackTrace(), null).toLine());
            }
        });
    }

    @Override
    public boolean wantsReport(long idleSinceNs, boolean isEndless) {
        long idleNs = System.nanoTime() - idleSinceNs;
        if (idleNs >= NOTICE_PERIOD_NS && System.nanoTime() - lastNoticeNs >= NOTICE_PERIOD_NS) {
            lastNoticeNs = System.nanoTime();
            launcher.tell(PmiLine.of(PmiLine.IDLE, "ms", TimeUnit.NANOSECONDS.toMillis(idleNs)));
        }
        return asked.get() && asked.getAndSet(false);
    }

    @Override
    public void report(BlockedWait blockedWait, Thread waiter) {
        launcher.tell(RankState.of(waiter.getStackTrace(), blockedWait).toLine());
    }
}
