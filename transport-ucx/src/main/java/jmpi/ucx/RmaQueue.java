package jmpi.ucx;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import jmpi.ffi.ucx.RmaCalls;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.transport.spi.RdmaDevice;
import org.jspecify.annotations.Nullable;

/**
 * The puts and gets that are under way. Only a flush tells that a put's data has landed, and it costs a round trip. So
 * all puts to a peer between two polls, which are those of one synchronisation, share one.
 */
final class RmaQueue {
    /** Tells whether a request has ended, and if it has failed marks its peer as lost. */
    interface Requests {
        boolean hasEnded(UcxPeer peer, long request);
    }

    /** The flush that follows some puts to one peer. */
    private static final class Flush {
        boolean isStarted;

        long request;

        int puts;
    }

    private static final class Access {
        @Nullable
        UcxPeer peer;

        RdmaDevice.@Nullable Completion done;

        RemoteKeys.@Nullable Key key;

        long request;

        /** Null for a get. */
        @Nullable
        Flush flush;
    }

    private final RmaCalls calls;

    private final Requests requests;

    private final RemoteKeys keys;

    private final List<Access> running = new ArrayList<>();

    /** By peer, the flush that the next put joins. */
    private final PeerMap<Flush> nextFlushes = new PeerMap<>();

    private final ArrayDeque<Access> spares = new ArrayDeque<>();

    private final ArrayDeque<Flush> spareFlushes = new ArrayDeque<>();

    RmaQueue(RmaCalls calls, Requests requests) {
        this.calls = calls;
        this.requests = requests;
        this.keys = new RemoteKeys(calls);
    }

    /** Takes the arguments of {@link RdmaDevice#write}, for a peer that is connected or lost. */
    void start(
            boolean writes,
            UcxPeer peer,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            RdmaDevice.Completion done) {
        Access access = spares.isEmpty() ? new Access() : spares.removeLast();
        RemoteKeys.Key key = peer.failure == null ? keys.acquire(peer, keyAddress, keyBytes) : null;
        access.peer = peer;
        access.done = done;
        access.key = key;
        if (key == null) {
            peer.markFailed("UCX cannot use the key to its memory");
        } else if (writes) {
            access.request = calls.put(peer.endpoint, handle, address, bytes, key.handle, remoteAddress);
            access.flush = joinFlush(peer);
        } else {
            access.request = calls.get(peer.endpoint, handle, address, bytes, key.handle, remoteAddress);
        }
        running.add(access);
    }

    /** Ends the accesses that have landed, and tells whether there were any or a flush has started. */
    boolean poll(boolean tellsEngine) {
        boolean moved = false;
        for (int i = running.size() - 1; i >= 0; i--) {
            Access access = running.get(i);
            UcxPeer peer = requireNonNull(access.peer);
            if (access.flush instanceof Flush flush && !flush.isStarted) {
                flush.isStarted = true;
                flush.request = peer.endpoint == UcxPeer.NONE ? UcpWorker.OK : calls.flush(peer.endpoint);
                nextFlushes.put(peer.rank, null);
                moved = true;
            }
            if (hasLanded(access, peer)) {
                running.set(i, running.getLast());
                running.removeLast();
                RdmaDevice.Completion done = recycle(access);
                if (tellsEngine) {
                    done.onDone(peer.failure == null);
                }
                moved = true;
            }
        }
        return moved;
    }

    void dropIdleKeys() {
        keys.clear();
    }

    /** Comes before the worker is destroyed. */
    void close() {
        running.forEach(this::recycle);
        running.clear();
        keys.clear();
    }

    private Flush joinFlush(UcxPeer peer) {
        Flush flush = nextFlushes.get(peer.rank);
        if (flush == null) {
            flush = spareFlushes.isEmpty() ? new Flush() : spareFlushes.removeLast();
            flush.isStarted = false;
            nextFlushes.put(peer.rank, flush);
        }
        flush.puts++;
        return flush;
    }

    private boolean hasLanded(Access access, UcxPeer peer) {
        if (!requests.hasEnded(peer, access.request)) {
            return false;
        }
        access.request = UcpWorker.OK;
        if (access.flush instanceof Flush flush) {
            if (!requests.hasEnded(peer, flush.request)) {
                return false;
            }
            flush.request = UcpWorker.OK;
        }
        return true;
    }

    private RdmaDevice.Completion recycle(Access access) {
        RdmaDevice.Completion done = requireNonNull(access.done);
        if (access.key != null) {
            keys.release(access.key);
        }
        if (access.flush instanceof Flush flush && --flush.puts == 0) {
            spareFlushes.addLast(flush);
        }
        access.done = null;
        access.key = null;
        access.flush = null;
        spares.addLast(access);
        return done;
    }
}
