package jmpi.internal.transport.registration;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmpi.internal.base.memory.Lifetime;
import org.jspecify.annotations.Nullable;

/** The registrations of one lifetime, by address. None lies inside another, so their ends are in order too. */
final class RegistrationIndex implements Lifetime.Dependent {
    private final RegistrationCache cache;
    private final List<Registration> entries = new ArrayList<>(1);
    /** The entries' starts, where a search finds them without visiting the entries. */
    private long[] starts = new long[1];

    RegistrationIndex(RegistrationCache cache) {
        this.cache = cache;
    }

    /** Returns the registration that reaches furthest of those that start at or below {@code address}. */
    @Nullable
    Registration floor(long address) {
        int index = countAtOrBelow(address) - 1;
        return index < 0 ? null : entries.get(index);
    }

    /** Retires the registrations that lie wholly inside a range. */
    void retireInside(long start, long end) {
        int index = countAtOrBelow(start - 1);
        while (index < entries.size() && entries.get(index).end <= end) {
            cache.retire(entries.get(index));
        }
    }

    void add(Registration entry) {
        int index = countAtOrBelow(entry.start);
        if (entries.size() == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
        }
        System.arraycopy(starts, index, starts, index + 1, entries.size() - index);
        starts[index] = entry.start;
        entries.add(index, entry);
        entry.owner = this;
    }

    void remove(Registration entry) {
        int index = countAtOrBelow(entry.start) - 1;
        entries.remove(index);
        System.arraycopy(starts, index + 1, starts, index, entries.size() - index);
        entry.owner = null;
    }

    @Override
    public void onEnd() {
        synchronized (cache) {
            while (!entries.isEmpty()) {
                cache.retire(entries.getLast());
            }
        }
    }

    private int countAtOrBelow(long address) {
        int index = Arrays.binarySearch(starts, 0, entries.size(), address);
        return index >= 0 ? index + 1 : -index - 1;
    }
}
