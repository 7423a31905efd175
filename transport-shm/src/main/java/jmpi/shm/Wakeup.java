package jmpi.shm;

import java.io.IOException;
import java.lang.foreign.Arena;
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

    /** For a reader that has nothing else to watch. */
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

    /**
     * For a rank that is a process. It sleeps on a futex, or on a {@link Doorbell} once it also watches a network. A
     * doorbell that is rung before the sleep still ends that sleep.
     */
    final class ByFutexOrDoorbell implements Wakeup, AutoCloseable {
        private final RankFile file;
        private final ByFutex futex;
        private final Arena arena;
        private volatile @Nullable Doorbell heard;
        private @Nullable Doorbell rung;

        ByFutexOrDoorbell(RankFile file, Arena arena) {
            this.file = file;
            this.futex = new ByFutex(file.address());
            this.arena = arena;
        }

        /** Only the inbox's reader calls it. */
        void useDoorbell() throws IOException {
            if (heard == null) {
                Doorbell doorbell = Doorbell.create(arena);
                heard = doorbell;
                RawMemory.putIntVolatile(file.address() + Inbox.DOORBELL, doorbell.number() + 1);
                RawMemory.putIntVolatile(file.address() + Inbox.ASLEEP, 0);
                futex.wake();
            }
        }

        /** Returns the reader's doorbell, or null if it has none. */
        synchronized @Nullable Doorbell open() throws IOException {
            int number = RawMemory.getIntVolatile(file.address() + Inbox.DOORBELL) - 1;
            if (rung == null && number >= 0) {
                rung = Doorbell.open(file.pathOf(number), arena);
            }
            return rung;
        }

        @Override
        public void sleep(long timeoutNs, int descriptor) {
            if (heard instanceof Doorbell doorbell) {
                doorbell.await(descriptor, timeoutNs);
            } else {
                futex.sleep(timeoutNs, descriptor);
            }
        }

        @Override
        public void wake() {
            try {
                if (open() instanceof Doorbell doorbell) {
                    doorbell.ring();
                } else {
                    futex.wake();
                }
            } catch (IOException e) {
                // The reader has ended, or else its sleep ends by itself.
            }
        }

        @Override
        public synchronized void close() throws IOException {
            try (Doorbell _ = heard;
                    Doorbell _ = rung) {
                heard = null;
                rung = null;
            }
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
            // Clear the interrupt flag while parking, or this and every later sleep would return at once.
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
