package jmpi.internal.coll.shm;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.fault.FailureNotices;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.p2p.MessageEngine;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.progress.FailureDetector;
import jmpi.internal.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/** Gives teams their segments, within a bounded share of the heap. A team without one works by messages. */
public final class SegmentPool implements FailureNotices.Listener {
    private static final int MAX_SEGMENTS = 64;
    private static final int SHARE_OF_HEAP = 8;

    private record Retired(long address, Context ranks) {}

    private final MessageEngine engine;
    private final HostMemory host;
    private final ProcessTable processes;
    private final Set<CollectiveSegment> attached = new LinkedHashSet<>();

    /** Segments of freed teams, which slower ranks may still read. */
    private final List<Retired> retired = new ArrayList<>();

    private long available;

    public SegmentPool(MessageEngine engine, HostMemory host, ProcessTable processes) {
        this.processes = processes;
        this.engine = engine;
        this.host = host;

        this.available = Math.min(MAX_SEGMENTS, host.heap().limitBytes() / SHARE_OF_HEAP / SegmentLayout.BYTES);
    }

    /**
     * Returns the location of a new segment, or {@link HostMemory#NOT_SHARED} if the team can have none. Either
     * {@link #attach} or {@link #abandon} follows.
     */
    public long reserve(Context local) {
        freeRetired();
        for (int peer : local.peers()) {
            host.retainHeap(peer);
        }
        if (local.size() == 1 || local.size() > SegmentLayout.MAX_RANKS) {
            return HostMemory.NOT_SHARED;
        }
        long address = available == 0 ? SharedHeap.FULL : host.heap().allocate(SegmentLayout.BYTES);
        if (address == SharedHeap.FULL) {
            return HostMemory.NOT_SHARED;
        }
        available--;
        return host.locate(ContiguousMemory.ADDRESSES, address);
    }

    /** Takes what {@link #reserve} returned on each rank of this host, and returns null if one has no segment. */
    public @Nullable CollectiveSegment attach(Context context, long[] locations) {
        long[] addresses = new long[locations.length];
        for (int member = 0; member < locations.length; member++) {
            if (locations[member] == HostMemory.NOT_SHARED) {
                unreserve(context, locations[context.rank()]);
                releaseHeaps(context);
                return null;
            }
            addresses[member] = host.address(context.peer(member), locations[member]);
        }
        CollectiveSegment segment = new CollectiveSegment(this, engine, host, context, addresses);
        attached.add(segment);
        detachIfBroken(segment);
        return segment;
    }

    /**
     * Follows a failed exchange. Ranks on which it succeeded may touch the segment, so its addresses are never used
     * again.
     */
    public void abandon(Context local, long location) {
        releaseHeaps(local);
        available += location == HostMemory.NOT_SHARED ? 0 : 1;
    }

    /** Doing it again does nothing. */
    public void detach(CollectiveSegment segment) {
        if (attached.remove(segment)) {
            for (int member = 0; member < segment.segments.length; member++) {
                // That of a rank which has ended may have been unmapped before it could be retained.
                if (!processes.isReleased(segment.context.peer(member))) {
                    SegmentLayout.detach(segment.segments[member], segment.context.rank());
                }
            }
            retired.add(new Retired(segment.own, segment.context));
            releaseHeaps(segment.context);
        }
    }

    @Override
    public void onPeerFailed(int peer) {
        if (processes.isDead(peer)) {
            List.copyOf(attached).forEach(this::detachIfBroken);
        }
    }

    MpiException deathAmong(Context ranks) {
        return FailureDetector.death(processes, deadAmong(ranks));
    }

    private void detachIfBroken(CollectiveSegment segment) {
        segment.isBroken = engine.faults.communicators.any && deadAmong(segment.context).length > 0;
        if (segment.isBroken && !segment.isRunning) {
            detach(segment);
        }
    }

    private int[] deadAmong(Context ranks) {
        return IntStream.of(ranks.peers()).filter(processes::isDead).toArray();
    }

    private void releaseHeaps(Context ranks) {
        for (int peer : ranks.peers()) {
            host.releaseHeap(peer);
        }
    }

    private boolean isUnused(Retired segment) {
        for (int member = 0; member < segment.ranks.size(); member++) {
            if (!SegmentLayout.hasDetached(segment.address, member)
                    && !processes.isReleased(segment.ranks.peer(member))) {
                return false;
            }
        }
        return true;
    }

    private void unreserve(Context context, long location) {
        if (location != HostMemory.NOT_SHARED) {
            free(host.address(context.peer(context.rank()), location));
        }
    }

    private void freeRetired() {
        for (Iterator<Retired> segments = retired.iterator(); segments.hasNext(); ) {
            Retired segment = segments.next();
            if (isUnused(segment)) {
                segments.remove();
                free(segment.address);
            }
        }
    }

    private void free(long address) {
        host.heap().free(address, SegmentLayout.BYTES);
        available++;
    }
}
