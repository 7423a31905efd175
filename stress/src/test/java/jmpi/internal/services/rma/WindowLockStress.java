package jmpi.internal.services.rma;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import jmpi.ffi.RawMemory;
import jmpi.stress.BlockRing;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A writer changes two words under the lock, while another rank looks at both under it. */
public final class WindowLockStress {
    private static final BlockRing LOCKS = new BlockRing(WindowLock.BYTES);

    private WindowLockStress() {}

    private static final class Guarded {
        final WindowLock lock = new WindowLock(LOCKS.next().address());
        int first;
        int second;

        Guarded() {
            RawMemory.zero(lock.address(), WindowLock.BYTES);
        }

        void locked(boolean exclusive, Runnable action) {
            long ticket = lock.takeTicket(exclusive);
            while (!lock.tryEnter(ticket, exclusive)) {
                Thread.onSpinWait();
            }
            action.run();
            lock.release(exclusive);
        }

        void lockedGlobally(boolean exclusive, Runnable action) {
            GlobalLock global = lock.globalLock();
            int answer = global.request(exclusive, Long.MAX_VALUE);
            while (answer == GlobalLock.QUEUED && !global.isGranted(exclusive)) {
                Thread.onSpinWait();
            }
            action.run();
            global.release(Math.max(0, answer));
        }

        void write() {
            locked(true, this::change);
        }

        void change() {
            first = 1;
            second = 1;
        }

        void read(II_Result result) {
            result.r1 = first;
            result.r2 = second;
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 0", "1, 1"},
            expect = ACCEPTABLE,
            desc = "Before or after the writer")
    @Outcome(expect = FORBIDDEN, desc = "Both held the lock")
    @State
    public static class AgainstAWriter {
        private final Guarded words = new Guarded();

        @Actor
        public void writer() {
            words.write();
        }

        @Actor
        public void other(II_Result result) {
            words.locked(true, () -> words.read(result));
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 0", "1, 1"},
            expect = ACCEPTABLE,
            desc = "Before or after the writer")
    @Outcome(expect = FORBIDDEN, desc = "Both held the lock")
    @State
    public static class AgainstAReader {
        private final Guarded words = new Guarded();

        @Actor
        public void writer() {
            words.write();
        }

        @Actor
        public void other(II_Result result) {
            words.locked(false, () -> words.read(result));
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 0", "1, 1"},
            expect = ACCEPTABLE,
            desc = "Before or after the writer")
    @Outcome(expect = FORBIDDEN, desc = "Both held the lock")
    @State
    public static class AgainstLockAll {
        private final Guarded words = new Guarded();

        @Actor
        public void writer() {
            words.lockedGlobally(true, words::change);
        }

        @Actor
        public void other(II_Result result) {
            words.lockedGlobally(false, () -> words.read(result));
        }
    }
}
