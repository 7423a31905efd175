package jmpi.internal.services.rma;

import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.transport.routing.Transports;

/**
 * One rank's runtime, as a window sees it.
 *
 * @param context the window's ranks, with an id for its requests and replies
 */
public record WindowContext(
        MessageEngine engine, ProgressEngine progress, Transports transports, AtomicUpdater atomics, Context context) {
    Transfer send(int rank, int tag, Memory memory, long offset, long bytes) {
        return engine.send(context, 0, rank, tag, Element.BYTE, memory, offset, bytes, SendMode.NONBLOCKING);
    }

    Transfer receive(int rank, int tag, Memory memory, long offset, long bytes) {
        return engine.receive(context, 0, rank, tag, Element.BYTE, memory, offset, bytes);
    }

    /** Releases a lock of this host, and wakes the host's ranks if any waits for it. */
    void release(WindowLock lock, boolean exclusive) {
        lock.release(exclusive);
        if (lock.hasWaiters(false)) {
            wakeHost();
        }
    }

    /** Releases a global lock of this host, and wakes local waiters. Returns whether the queued ranks now hold it. */
    boolean release(GlobalLock lock, int generation) {
        boolean isHandedOver = lock.release(generation);
        if (isHandedOver && lock.hasWaiters(false)) {
            wakeHost();
        }
        return isHandedOver;
    }

    private void wakeHost() {
        for (int peer : context.peers()) {
            if (transports.host().isSharedWith(peer)) {
                transports.host().wake(peer);
            }
        }
    }
}
