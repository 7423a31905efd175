package jmpi.internal.services.threadjob;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.progress.BlockedWait;
import jmpi.internal.engine.progress.StallListener;
import jmpi.internal.startup.diagnosis.RankState;
import jmpi.internal.startup.diagnosis.StallReport;
import org.jspecify.annotations.Nullable;

/**
 * Finds that every rank waits for ever. It counts each rank's periodic checks (looks) that found it still blocked since
 * anything last moved in the job, and does not measure time. So a rank that computes, or that a debugger has stopped,
 * is never part of a deadlock.
 */
final class DeadlockDetector {
    /** Looks per rank before a deadlock is declared. Ranks get time to report a lost peer or a mismatch first. */
    private static final int LOOKS = 5;

    private static final long LOOK_PERIOD_NS = FailureNotices.CHECK_PERIOD_NS * 3 / 4;

    /** A rank that has not looked for this long has left its wait. */
    private static final long STALE_NS = 3 * FailureNotices.CHECK_PERIOD_NS;

    private final class Rank implements StallListener {
        private long idleSinceNs;
        private long lastLookNs = System.nanoTime();
        private boolean isEndless;
        private boolean hasReturned;
        private boolean hasClosed;
        private long countedEpoch;
        private int looks;
        private @Nullable RankState state;
        private @Nullable Thread thread;

        @Override
        public boolean wantsReport(long sinceNs, boolean endless) {
            synchronized (DeadlockDetector.this) {
                if (sinceNs != idleSinceNs) {
                    idleSinceNs = sinceNs;
                    epoch++;
                }
                isEndless = endless;
                long now = System.nanoTime();
                return now - sinceNs >= LOOK_PERIOD_NS && now - lastLookNs >= LOOK_PERIOD_NS;
            }
        }

        @Override
        public boolean ownsProcess() {
            return false;
        }

        @Override
        public void report(BlockedWait wait, Thread waiter) {
            RankState now = RankState.of(waiter.getStackTrace(), wait);
            synchronized (DeadlockDetector.this) {
                state = now;
                lastLookNs = System.nanoTime();
                boolean isStuck = isEndless && (hasReturned || (hasOneCaller && waiter.equals(thread)));
                looks = !isStuck ? 0 : countedEpoch == epoch ? looks + 1 : 1;
                countedEpoch = epoch;
                if (!isDeadlocked()) {
                    return;
                }
            }
            onDeadlock.run();
        }
    }

    private final List<Rank> ranks;
    private final BitSet finished = new BitSet(ThreadJob.MAX_RANKS);
    private final boolean hasOneCaller;
    private final Runnable onDeadlock;

    /** Counts the waits that have begun, and the ranks that have finished. */
    private long epoch;

    /** @param hasOneCaller whether only a rank's own thread may call; otherwise another may yet end any wait */
    DeadlockDetector(int size, boolean hasOneCaller, Runnable onDeadlock) {
        this.ranks = Stream.generate(Rank::new).limit(size).toList();
        this.hasOneCaller = hasOneCaller;
        this.onDeadlock = onDeadlock;
    }

    synchronized StallListener watch(int rank, Thread thread) {
        ranks.get(rank).thread = thread;
        return ranks.get(rank);
    }

    /** Notes that the rank's program has returned. Its buffered sends may still be waiting, on another thread. */
    synchronized void onReturned(int rank) {
        ranks.get(rank).hasReturned = true;
        finished.set(rank, ranks.get(rank).hasClosed);
        epoch++;
    }

    synchronized void onClosed(int rank) {
        ranks.get(rank).hasClosed = true;
        finished.set(rank, ranks.get(rank).hasReturned);
        epoch++;
    }

    /** Says what each rank is doing. Every line starts with a line break. */
    synchronized String report() {
        boolean isDeadlocked = isDeadlocked();
        Map<Integer, StallReport.Reply> states = new HashMap<>();
        for (int number = 0; number < ranks.size(); number++) {
            Rank rank = ranks.get(number);
            if (!finished.get(number) && rank.thread != null) {
                RankState last = rank.state;
                boolean isWaiting = isDeadlocked || System.nanoTime() - rank.lastLookNs < STALE_NS;
                RankState state = last != null && isWaiting ? last : RankState.of(rank.thread.getStackTrace(), null);
                states.put(number, new StallReport.Reply(state, rank.lastLookNs, rank.lastLookNs));
            }
        }
        return new StallReport(ranks.size(), null, states, rank -> finished.get(rank) ? "has finished" : "is starting")
                .text();
    }

    private boolean isDeadlocked() {
        for (int number = finished.nextClearBit(0); number < ranks.size(); number = finished.nextClearBit(number + 1)) {
            if (ranks.get(number).countedEpoch != epoch || ranks.get(number).looks < LOOKS) {
                return false;
            }
        }
        return true;
    }
}
