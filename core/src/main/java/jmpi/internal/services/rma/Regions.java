package jmpi.internal.services.rma;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/** The memory that one rank exposes in a window, by displacement in bytes. */
public final class Regions {
    /** Keeps an access that overruns one region from landing in the next. */
    private static final long GAP_BYTES = 1 << 12;

    private final NavigableMap<Long, Region> byStart = new TreeMap<>();
    private long nextStart;

    /** Returns the region's displacement, which is 0 for the first and is never used again. */
    public long add(Region region) {
        long start = nextStart;
        nextStart = RawMemory.alignUp(start + region.bytes() + GAP_BYTES, GAP_BYTES);
        region.memory().retain();
        byStart.put(start, region);
        return start;
    }

    /** Tells whether there was such a region. */
    public boolean remove(long start) {
        Region region = byStart.remove(start);
        if (region != null) {
            region.memory().release();
        }
        return region != null;
    }

    public void clear() {
        List.copyOf(byStart.keySet()).forEach(this::remove);
    }

    /** Returns exactly the given run, or null unless one open region holds it. */
    @Nullable
    Region find(long start, long bytes) {
        Map.Entry<Long, Region> entry = byStart.floorEntry(start);
        if (entry == null) {
            return null;
        }
        Region region = entry.getValue();
        long inside = start - entry.getKey();
        return region.holds(inside, bytes)
                        && (region.memory().isOpen() || region.memory().address(0) != Memory.NO_ADDRESS)
                ? new Region(region.memory(), region.offset() + inside, bytes, region.element())
                : null;
    }
}
