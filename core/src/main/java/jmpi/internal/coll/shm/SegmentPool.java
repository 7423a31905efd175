package jmpi.internal.coll.shm;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.transport.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/** Gives teams their segments, within a bounded share of the heap. A team without one works by messages. */
public final class SegmentPool implements FailureNotices.Listener {
    private static final int MAX_SEGMENTS = 64;
    private static final int SHARE_OF_HEAP = 8;

    /** A new segment and its token, or {@link HostMemory#NOT_SHARED} as the location if there is none. */
    public record Reservation(long location, long token) {
        public static final Reservation NONE = new Reservation(HostMemory.NOT_SHARED, 0);
    }

    final Counters counters;

    private final ProgressEngine progress;
    private final HostMemory host;
    private final ProcessTable processes;
    private final Set<CollectiveSegment> attached = new LinkedHashSet<>();

    /** Segments of freed teams, which slower ranks may still read. */
    private final List<CollectiveSegment> retired = new ArrayList<>();

    private long available;

    public SegmentPool(ProgressEngine progress, HostMemory host, ProcessTable processes, Counters counters) {
        this.counters = counters;
        this.processes = processes;
        this.progress = progress;
        this.host = host;

        this.available = Math.min(MAX_SEGMENTS, host.heap().limitBytes() / SHARE_OF_HEAP / SegmentLayout.BYTES);
    }

    /**
     * Reserves a segment for a new team, if there is room. The caller then calls {@link #attach} or {@link #abandon}.
     */
    public Reservation reserve(Context local) {
        freeRetired();
        for (int peer : local.peers()) {
            host.retainHeap(peer);
        }
        long address = local.size() == 1 || available == 0
                ? SharedHeap.FULL
                : host.heap().allocate(SegmentLayout.BYTES);
        if (address == SharedHeap.FULL) {
            return Reservation.NONE;
        }
        available--;
        // Round numbers start at rank 0's token, so leave room for them to grow without overflow.
        long token = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE / 2);
        SegmentLayout.setToken(address, token);
        return new Reservation(host.locate(ContiguousMemory.ADDRESSES, address), token);
    }

    /** Takes what {@link #reserve} returned on each rank of this host, and returns null if one has no segment. */
    public @Nullable CollectiveSegment attach(Context context, long[] locations, long[] tokens) {
        long[] addresses = new long[locations.length];
        for (int member = 0; member < locations.length; member++) {
            if (locations[member] == HostMemory.NOT_SHARED) {
                abandon(context, locations[context.rank()]);
                return null;
            }
            addresses[member] = host.address(context.peer(member), locations[member]);
        }
        CollectiveSegment segment = new CollectiveSegment(this, progress, host, context, addresses, tokens);
        attached.add(segment);
        detachIfBroken(segment);
        return segment;
    }

    /** Gives back a segment in which nothing has been posted. */
    public void abandon(Context local, long location) {
        if (location != HostMemory.NOT_SHARED) {
            free(host.address(local.peer(local.rank()), location));
        }
        releaseHeaps(local);
    }

    /** Retires a segment, to be freed once all members have detached. A second call does nothing. */
    public void detach(CollectiveSegment segment) {
        if (attached.remove(segment)) {
            SegmentLayout.setToken(segment.own, 0);
            retired.add(segment);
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
        return processes.death(deadAmong(ranks));
    }

    private void detachIfBroken(CollectiveSegment segment) {
        segment.isBroken = progress.engine.faults.communicators.any && deadAmong(segment.context).length > 0;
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

    private boolean isUnused(CollectiveSegment segment) {
        for (int member = 0; member < segment.segments.length; member++) {
            // The heap of a rank that has ended may be unmapped.
            if (!processes.isReleased(segment.context.peer(member))
                    && SegmentLayout.token(segment.segments[member]) == segment.tokens[member]) {
                return false;
            }
        }
        return true;
    }

    private void freeRetired() {
        for (Iterator<CollectiveSegment> segments = retired.iterator(); segments.hasNext(); ) {
            CollectiveSegment segment = segments.next();
            if (isUnused(segment)) {
                segments.remove();
                free(segment.own);
            }
        }
    }

    private void free(long address) {
        SegmentLayout.setToken(address, 0);
        host.heap().free(address, SegmentLayout.BYTES);
        available++;
    }
}
