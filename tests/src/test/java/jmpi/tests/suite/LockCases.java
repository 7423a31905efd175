package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.time.Duration;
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
            Request pause = comm.irecv(ints(0), last - rank, 1);
            check(pause.waitFor(Duration.ofMillis(200)).isEmpty() && pause.cancel(), "nothing came");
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
}
