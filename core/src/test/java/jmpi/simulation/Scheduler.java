package jmpi.simulation;

import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Runs one rank at a time against a virtual clock, together with what the devices do, and notices when nothing is left
 * that could wake a sleeping rank.
 */
final class Scheduler {
    /** A rank's next turn, or with {@code DEVICE} an action. */
    private record Event(long timeNs, long order, int rank, Runnable action) {}

    private static final int DEVICE = -1;
    private static final long TIMEOUT_MS = 210;

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::timeNs).thenComparingLong(Event::order));
    private final Semaphore[] turns;
    private final Thread[] rankThreads;
    private final BitSet asleep = new BitSet();
    private final CompletableFuture<Void> end = new CompletableFuture<>();
    private long eventsMade;

    /** The ranks that had ended when nothing was last on its way. */
    final BitSet knownToHaveEnded = new BitSet();

    /** How often sleeps may end by their time limit, which the runtime takes from the real clock. */
    int timeouts;

    /** The time of the rank or action that is running. */
    long nowNs;

    Scheduler(int ranks) {
        this.rankThreads = new Thread[ranks];
        this.turns = Stream.generate(() -> new Semaphore(0)).limit(ranks).toArray(Semaphore[]::new);
    }

    /** Runs every rank to its end, or throws what the first to fail threw. */
    void run(IntConsumer program) {
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        for (int i = 0; i < turns.length; i++) {
            int rank = i;
            resumeAt(0, rank);
            threads.execute(() -> {
                rankThreads[rank] = Thread.currentThread();
                turns[rank].acquireUninterruptibly();
                try {
                    program.accept(rank);
                    pass();
                } catch (RuntimeException | Error e) {
                    end.completeExceptionally(e);
                }
            });
        }
        pass();
        end.orTimeout(3, TimeUnit.MINUTES).join();
        threads.close();
    }

    void at(long timeNs, Runnable action) {
        events.add(new Event(timeNs, eventsMade++, DEVICE, action));
    }

    /** Lets all happen that is due more than {@code leadNs} before the running rank's time. */
    void catchUp(int rank, long leadNs) {
        if (!events.isEmpty() && events.peek().timeNs + leadNs <= nowNs) {
            resumeAt(nowNs, rank);
            pass();
            turns[rank].acquireUninterruptibly();
        }
    }

    void sleep(int rank) {
        asleep.set(rank);
        pass();
        turns[rank].acquireUninterruptibly();
    }

    /** The running rank takes no further turn. */
    void stopUntilEnd() {
        pass();
        end.exceptionally(_ -> null).join();
    }

    void wake(int rank, long notBeforeNs) {
        if (asleep.get(rank)) {
            asleep.clear(rank);
            resumeAt(Math.max(nowNs, notBeforeNs), rank);
        }
    }

    private void resumeAt(long timeNs, int rank) {
        events.add(new Event(timeNs, eventsMade++, rank, null));
    }

    private void pass() {
        while (events.poll() instanceof Event next) {
            nowNs = next.timeNs;
            if (next.rank != DEVICE) {
                turns[next.rank].release();
                return;
            }
            next.action.run();
        }
        if (asleep.isEmpty()) {
            end.complete(null);
        } else if (timeouts-- > 0) {
            knownToHaveEnded.set(0, turns.length);
            knownToHaveEnded.andNot(asleep);
            CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(TIMEOUT_MS, TimeUnit.MILLISECONDS))
                    .join();
            ((BitSet) asleep.clone()).stream().forEach(rank -> wake(rank, nowNs));
            pass();
        } else {
            AssertionError hang = new AssertionError("nothing will ever wake ranks " + asleep);
            hang.setStackTrace(rankThreads[asleep.nextSetBit(0)].getStackTrace());
            end.completeExceptionally(hang);
        }
    }
}
