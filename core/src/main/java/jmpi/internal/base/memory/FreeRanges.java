package jmpi.internal.base.memory;

import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import jmpi.ffi.RawMemory;

/** The free parts of an address range: best fit, with neighbours merged. */
final class FreeRanges {
    static final long NONE = -1;

    private record Range(long start, long bytes) implements Comparable<Range> {
        @Override
        public int compareTo(Range other) {
            return bytes != other.bytes ? Long.compare(bytes, other.bytes) : Long.compare(start, other.start);
        }
    }

    private final TreeMap<Long, Range> byStart = new TreeMap<>();
    private final TreeSet<Range> bySize = new TreeSet<>();

    FreeRanges(long start, long bytes) {
        add(start, bytes);
    }

    /** Takes an aligned range and returns its start, or {@link #NONE}. */
    long take(long bytes, long alignment) {
        for (Range range : bySize.tailSet(new Range(0, bytes))) {
            long start = RawMemory.alignUp(range.start, alignment);
            long end = range.start + range.bytes;
            if (start + bytes <= end) {
                remove(range);
                add(range.start, start - range.start);
                add(start + bytes, end - start - bytes);
                return start;
            }
        }
        return NONE;
    }

    void give(long start, long bytes) {
        long from = start;
        long to = start + bytes;
        Map.Entry<Long, Range> below = byStart.lowerEntry(start);
        if (below != null && below.getKey() + below.getValue().bytes == start) {
            from = below.getKey();
            remove(below.getValue());
        }
        Range above = byStart.get(to);
        if (above != null) {
            to += above.bytes;
            remove(above);
        }
        add(from, to - from);
    }

    private void add(long start, long bytes) {
        if (bytes > 0) {
            Range range = new Range(start, bytes);
            byStart.put(start, range);
            bySize.add(range);
        }
    }

    private void remove(Range range) {
        byStart.remove(range.start);
        bySize.remove(range);
    }
}
