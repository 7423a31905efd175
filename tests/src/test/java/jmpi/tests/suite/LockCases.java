package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.time.Duration;
import java.util.stream.IntStream;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;
import jmpi.Window;
import jmpi.WindowAssertion;

/** Locks whose targets compute, or that are taken in different orders. The last rank is on another host than rank 0. */
final class LockCases extends Cases {
    @Case(minRanks = 3)
    void lockAllNeedsNothingOfARankThatIsNotAccessed() throws Exception {
        Signal done = Signal.among(comm);
        Window window = comm.allocateWindow(Type.INT, 1);
        if (rank == 0) {
            window.lockAll();
            window.put(ints(7), 1, 0);
            window.flushAll();
            window.unlockAll();
            done.raise();
        } else if (rank == size - 1) {
            done.await();
        }
        comm.barrier();
        same(window.segment().get(JAVA_INT, 0), rank == 1 ? 7 : 0);
        window.free();
    }

    @Case(minRanks = 2)
    void noCheckTakesNoLock() throws Exception {
        Signal done = Signal.among(comm);
        Window window = comm.allocateWindow(Type.INT, 1);
        int last = size - 1;
        if (rank == 0) {
            window.lock(last, WindowAssertion.NO_CHECK);
            window.unlock(last);
            window.lockShared(last, WindowAssertion.NO_CHECK);
            window.unlock(last);
            done.raise();
            window.lockAll(WindowAssertion.NO_CHECK);
            window.put(ints(7), last, 0);
            window.unlockAll();
        } else if (rank == last) {
            done.await();
        }
        comm.barrier();
        // Had a lock been released that was never taken, this one would not be granted.
        window.lock(last);
        same(window.fetchAndOpInt(0, last, 0, Op.NO_OP), 7);
        window.unlock(last);
        window.free();
    }

    @Case(minRanks = 2)
    void lockAllAndExclusiveLocksKeepEachOtherOut() {
        Window window = comm.allocateWindow(Type.INT, 2);
        int[] pair = new int[2];
        for (int round = 0; round < 60; round++) {
            int target = (rank + round) % size;
            if ((rank + round / size) % 2 == 0) {
                window.lock(target);
                for (int half = 0; half < 2; half++) {
                    window.fetchAndOpInt(1, target, half, Op.SUM);
                }
                window.unlock(target);
            } else {
                window.lockAll();
                for (int distance = 0; distance < size; distance++) {
                    for (int half = 0; half < 2; half++) {
                        pair[half] = window.fetchAndOpInt(0, (target + distance) % size, half, Op.NO_OP);
                    }
                    same(pair[0], pair[1]);
                }
                window.unlockAll();
            }
        }
        window.free();
    }

    /** The reader has touched the writer's second target, and then wants its first. */
    @Case(minRanks = 4)
    void lockAllAndAWriterOfTwoRanksFinishInEitherOrder() {
        Window window = comm.allocateWindow(Type.INT, 1);
        for (int first : new int[] {size - 2, size - 1}) {
            int second = 2 * size - 3 - first;
            if (rank == 1) {
                window.lockAll();
                int seen = window.fetchAndOpInt(0, second, 0, Op.NO_OP);
                comm.send(ints(0), 0, 0);
                pause();
                same(window.fetchAndOpInt(0, first, 0, Op.NO_OP), seen);
                window.unlockAll();
            } else if (rank == 0) {
                receiveInt(comm, 1, 0);
                addToBoth(window, first, second, () -> {});
            }
            comm.barrier();
            if (rank == 0) {
                addToBoth(window, first, second, () -> {
                    comm.send(ints(0), 1, 0);
                    pause();
                });
            } else if (rank == 1) {
                receiveInt(comm, 0, 0);
                window.lockAll();
                same(window.fetchAndOpInt(0, second, 0, Op.NO_OP), window.fetchAndOpInt(0, first, 0, Op.NO_OP));
                window.unlockAll();
            }
            comm.barrier();
        }
        same(window.segment().get(JAVA_INT, 0), rank >= size - 2 ? 4 : 0);
        window.free();
    }

    /** Each writer holds its lock until the next has got its own, while the last rank waits in lockAll. */
    @Case(minRanks = 4)
    void writersThatWaitForEachOtherPassAWaitingLockAll() {
        Window window = comm.allocateWindow(Type.INT, 1);
        int reader = size - 1;
        if (rank == reader) {
            receiveInt(comm, 0, 0);
            window.lockAll();
            for (int writer = 0; writer < reader; writer++) {
                same(window.fetchAndOpInt(0, writer, 0, Op.NO_OP), 1);
            }
            window.unlockAll();
        } else {
            if (rank > 0) {
                receiveInt(comm, previous, 0);
            }
            window.lock(rank);
            window.fetchAndOpInt(1, rank, 0, Op.SUM);
            if (rank == 0) {
                comm.send(ints(0), reader, 0);
                pause();
            } else {
                comm.send(ints(0), previous, 0);
                receiveInt(comm, previous, 0);
            }
            if (next < reader) {
                comm.send(ints(0), next, 0);
                receiveInt(comm, next, 0);
            }
            window.unlock(rank);
            if (next < reader) {
                comm.send(ints(0), next, 0);
            }
        }
        window.free();
    }

    /** Rank 1 waits for a shared lock's end, which waits for a lockAll. */
    @Case(minRanks = 3)
    void aWriterThatOnlyWaitsKeepsNoLockAllOut() {
        Window window = comm.allocateWindow(Type.INT, 1);
        int last = size - 1;
        if (rank == 0) {
            window.lockShared(last);
        }
        comm.barrier();
        if (rank == 0) {
            same(receiveInt(comm, last, 0), 0);
            window.unlock(last);
        } else if (rank == 1) {
            window.lock(last);
            window.fetchAndOpInt(1, last, 0, Op.SUM);
            window.unlock(last);
        } else if (rank == last) {
            pause();
            window.lockAll();
            comm.send(ints(window.fetchAndOpInt(0, last, 0, Op.NO_OP)), 0, 0);
            window.unlockAll();
        }
        window.free();
    }

    /** The others overlap in epochs of one kind until they see what the last rank writes in one of the other kind. */
    @Case(minRanks = 3)
    void neitherKindOfLockStarves() {
        for (boolean othersLockAll : new boolean[] {true, false}) {
            Window window = comm.allocateWindow(Type.INT, 1);
            int last = size - 1;
            if (rank == last) {
                IntStream.range(0, last).forEach(other -> receiveInt(comm, other, 0));
                locked(
                        window,
                        !othersLockAll,
                        0,
                        () -> IntStream.range(0, othersLockAll ? 1 : last)
                                .forEach(target -> window.fetchAndOpInt(1, target, 0, Op.SUM)));
            } else {
                int target = othersLockAll ? 0 : rank;
                int[] seen = {0};
                comm.send(ints(0), last, 0);
                while (seen[0] == 0) {
                    locked(window, othersLockAll, target, () -> {
                        pause(Duration.ofMillis(30 + 7 * rank));
                        seen[0] = window.fetchAndOpInt(0, target, 0, Op.NO_OP);
                    });
                }
                same(seen[0], 1);
            }
            window.free();
        }
    }

    /** Two readers each hold their own lock, for which a writer waits, and then want the other's. */
    @Case(minRanks = 4)
    void lockAllPassesWritersThatWaitForIt() {
        Window window = comm.allocateWindow(Type.INT, 1);
        int last = size - 1;
        boolean reads = rank == 0 || rank == last;
        if (reads) {
            window.lockAll();
        }
        comm.barrier();
        if (reads) {
            pause();
            window.fetchAndOpInt(1, last - rank, 0, Op.SUM);
            window.unlockAll();
        } else if (rank <= 2) {
            int target = rank == 1 ? 0 : last;
            window.lock(target);
            window.fetchAndOpInt(10, target, 0, Op.SUM);
            window.unlock(target);
        }
        comm.barrier();
        same(window.segment().get(JAVA_INT, 0), reads ? 11 : 0);
        window.free();
    }

    private static void addToBoth(Window window, int first, int second, Runnable between) {
        window.lock(first);
        window.fetchAndOpInt(1, first, 0, Op.SUM);
        between.run();
        window.lock(second);
        window.fetchAndOpInt(1, second, 0, Op.SUM);
        window.unlock(second);
        window.unlock(first);
    }

    private static void locked(Window window, boolean locksAll, int target, Runnable accesses) {
        if (locksAll) {
            window.lockAll();
            accesses.run();
            window.unlockAll();
        } else {
            window.lock(target);
            accesses.run();
            window.unlock(target);
        }
    }

    /** Gives other ranks time to ask for a lock. The outcome must be right however long they take. */
    private void pause() {
        pause(Duration.ofMillis(100));
    }

    /** It serves other ranks meanwhile. */
    private void pause(Duration time) {
        Request never = comm.irecv(ints(0), next, 1);
        check(never.waitFor(time).isEmpty() && never.cancel(), "nothing came");
    }
}
