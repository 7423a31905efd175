package jmpi.internal.services.rma;

import java.util.ArrayDeque;
import java.util.function.LongConsumer;

/** Takes and releases this rank's window lock and global lock for the ranks of other hosts. */
final class RemoteLocks {
    private record Waiter(long ticket, boolean exclusive, LongConsumer reply) {}

    private record GlobalWaiter(boolean exclusive, LongConsumer reply) {}

    private final WindowContext window;
    private final WindowLock lock;
    private final GlobalLock global;
    private final ArrayDeque<Waiter> queue = new ArrayDeque<>();
    private final ArrayDeque<GlobalWaiter> globalQueue = new ArrayDeque<>();

    RemoteLocks(WindowContext window, WindowLock lock) {
        this.window = window;
        this.lock = lock;
        this.global = lock.globalLock();
    }

    void lock(boolean exclusive, LongConsumer reply) {
        lock.addWaiters(true, 1);
        queue.addLast(new Waiter(lock.takeTicket(exclusive), exclusive, reply));
        grantWaiting();
    }

    void unlock(boolean exclusive) {
        window.release(lock, exclusive);
        grantWaiting();
    }

    /** The reply is a generation, or {@link GlobalLock#REFUSED}. */
    void lockGlobal(boolean exclusive, long refusedNs, LongConsumer reply) {
        int answer = global.request(exclusive, refusedNs);
        if (answer != GlobalLock.QUEUED) {
            reply.accept(answer);
            return;
        }
        global.addWaiters(true, 1);
        globalQueue.addLast(new GlobalWaiter(exclusive, reply));
        grantWaiting();
    }

    void unlockGlobal(int generation) {
        if (window.release(global, generation)) {
            grantWaiting();
        }
    }

    /** Grants what can be granted now. */
    void grantWaiting() {
        while (queue.peekFirst() instanceof Waiter first && lock.tryEnter(first.ticket, first.exclusive)) {
            queue.removeFirst();
            lock.addWaiters(true, -1);
            first.reply.accept(0);
        }
        while (globalQueue.peekFirst() instanceof GlobalWaiter first && global.isGranted(first.exclusive)) {
            globalQueue.removeFirst();
            global.addWaiters(true, -1);
            first.reply.accept(0);
        }
    }
}
