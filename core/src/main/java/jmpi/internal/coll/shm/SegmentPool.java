package jmpi.internal.coll.shm;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import jmpi.internal.context.Context;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.p2p.MessageEngine;
import jmpi.internal.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/** Gives teams their segments, within a bounded share of the heap. A team without one works by messages. */
public final class SegmentPool {
    private static final int MAX_SEGMENTS = 64;
    private static final int SHARE_OF_HEAP = 8;

    private record Retired(long address, int ranks) {}

    private final MessageEngine engine;
    private final HostMemory host;

    /** Segments of freed teams, which slower ranks may still read. */
    private final List<Retired> retired = new ArrayList<>();

    private long available;

    public SegmentPool(MessageEngine engine, HostMemory host) {
        this.engine = engine;
        this.host = host;

        this.available = Math.min(MAX_SEGMENTS, host.heap().limitBytes() / SHARE_OF_HEAP / SegmentLayout.BYTES);
    }

    /** Returns the location of a new segment, or {@link HostMemory#NOT_SHARED} if the team can have none. */
    public long reserve(Context local) {
        freeRetired();
        if (local.size() == 1) {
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
                return null;
            }
            addresses[member] = host.address(context.peer(member), locations[member]);
        }
        return new CollectiveSegment(engine, host, context, addresses);
    }

    public void detach(CollectiveSegment segment) {
        for (long address : segment.segments) {
            SegmentLayout.detach(address);
        }
        retired.add(new Retired(segment.own, segment.segments.length));
    }

    private void unreserve(Context context, long location) {
        if (location != HostMemory.NOT_SHARED) {
            free(host.address(context.peer(context.rank()), location));
        }
    }

    private void freeRetired() {
        for (Iterator<Retired> segments = retired.iterator(); segments.hasNext(); ) {
            Retired segment = segments.next();
            if (SegmentLayout.detachedRanks(segment.address) == segment.ranks) {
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
