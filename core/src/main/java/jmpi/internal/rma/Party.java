package jmpi.internal.rma;

import jmpi.internal.links.Links;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Transfer;

/**
 * One rank's runtime, as a window sees it.
 *
 * @param context the window's ranks, with an id for its orders and replies
 */
public record Party(Engine engine, Links links, Atomics atomics, Context context) {
    Transfer send(int rank, int tag, Memory memory, long offset, long bytes) {
        return engine.send(context, rank, tag, Element.BYTE, memory, offset, bytes, false);
    }

    Transfer receive(int rank, int tag, Memory memory, long offset, long bytes) {
        return engine.receive(context, rank, tag, Element.BYTE, memory, offset, bytes);
    }

    /** Releases a lock of this host, and wakes the host's ranks if any waits for it. */
    void release(Control lock, boolean exclusive) {
        lock.release(exclusive);
        wakeWaiters(lock);
    }

    void wakeWaiters(Control lock) {
        if (lock.hasWaiters(false)) {
            for (int peer : context.peers()) {
                if (links.host().isSharedWith(peer)) {
                    links.host().wake(peer);
                }
            }
        }
    }
}
