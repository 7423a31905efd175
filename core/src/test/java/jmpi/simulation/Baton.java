package jmpi.simulation;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Lets one rank run at a time, in an order that the seed decides, and notices when all of them sleep. */
final class Baton {
    private final SplittableRandom random;
    private final Semaphore[] turns;
    private final List<Integer> awake = new ArrayList<>();
    private final BitSet asleep = new BitSet();
    private final CompletableFuture<Void> end = new CompletableFuture<>();

    Baton(int ranks, SplittableRandom random) {
        this.random = random;
        this.turns = Stream.generate(() -> new Semaphore(0)).limit(ranks).toArray(Semaphore[]::new);
    }

    /** Runs every rank to its end, or throws what the first to fail threw. */
    void run(IntConsumer program) {
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        for (int i = 0; i < turns.length; i++) {
            int rank = i;
            awake.add(rank);
            threads.execute(() -> {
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

    void giveWay(int rank) {
        awake.add(rank);
        pass();
        turns[rank].acquireUninterruptibly();
    }

    void sleep(int rank) {
        asleep.set(rank);
        pass();
        turns[rank].acquireUninterruptibly();
    }

    void wake(int rank) {
        if (asleep.get(rank)) {
            asleep.clear(rank);
            awake.add(rank);
        }
    }

    private void pass() {
        if (!awake.isEmpty()) {
            Collections.swap(awake, random.nextInt(awake.size()), awake.size() - 1);
            turns[awake.removeLast()].release();
        } else if (asleep.isEmpty()) {
            end.complete(null);
        } else {
            end.completeExceptionally(new AssertionError("nothing will ever wake ranks " + asleep));
        }
    }
}
