package jmpi.shm;

import java.util.concurrent.locks.LockSupport;
import jmpi.ffi.Doorbell;
import jmpi.ffi.Futex;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/** How an inbox's reader sleeps and is woken. A writer clears the inbox's asleep word, and then calls {@link #wake}. */
interface Wakeup {
    /** What {@link #sleep} takes when there is no network to watch. */
    int NO_DESCRIPTOR = -1;

    /** It returns at once if the asleep word was cleared since it was set, and may return early for no reason. */
    void sleep(long timeoutNs, int descriptor);

    void wake();

    /** For a job on one host. */
    record ByFutex(long inbox) implements Wakeup {
        @Override
        public void sleep(long timeoutNs, int descriptor) {
            Futex.await(inbox + Inbox.ASLEEP, 1, timeoutNs, inbox + Inbox.ASLEEP + RawMemory.CACHE_LINE_BYTES);
        }

        @Override
        public void wake() {
            Futex.wakeOne(inbox + Inbox.ASLEEP);
        }
    }

    /** For a rank that also waits for the network. A ring stays in the doorbell until it is heard. */
    record ByDoorbell(Doorbell doorbell) implements Wakeup {
        @Override
        public void sleep(long timeoutNs, int descriptor) {
            doorbell.await(descriptor, timeoutNs);
        }

        @Override
        public void wake() {
            doorbell.ring();
        }
    }

    /** For ranks that are threads. */
    final class ByParking implements Wakeup {
        private final long inbox;
        private volatile @Nullable Thread sleeper;

        ByParking(long inbox) {
            this.inbox = inbox;
        }

        @Override
        public void sleep(long timeoutNs, int descriptor) {
            sleeper = Thread.currentThread();
            // An interrupt would end every later sleep too.
            boolean wasInterrupted = Thread.interrupted();
            if (RawMemory.getIntVolatile(inbox + Inbox.ASLEEP) != 0) {
                LockSupport.parkNanos(timeoutNs);
            }
            sleeper = null;
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public void wake() {
            LockSupport.unpark(sleeper);
        }
    }
}
