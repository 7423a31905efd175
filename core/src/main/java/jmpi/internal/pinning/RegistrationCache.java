package jmpi.internal.pinning;

import static java.util.Objects.requireNonNull;

import jmpi.Counter;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import jmpi.internal.memory.CollectedMemory;
import jmpi.internal.memory.Lifetime;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.RdmaDevice;
import jmpi.internal.stats.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Keeps memory registered after use, within a budget of bytes and entries, and evicts what was used longest ago. It
 * never waits and never fails: what does not fit is declined, and travels in packets.
 *
 * <p>A registration never crosses the edge of a <em>window</em>, an aligned range that is a small share of the budget,
 * so a transfer of any size fits, a piece at a time. The first miss in a window registers only the pages asked for; the
 * next takes all of the buffer that lies in the window, so that slices do not pile up entries.
 */
public final class RegistrationCache {
    private static final int WINDOWS_PER_BUDGET = 8;
    private static final long MIN_WINDOW_BYTES = 64 << 10;
    private static final long MAX_WINDOW_BYTES = 16 << 20;

    /** Offers may never be matched, so together they hold at most this many eighths of the budget. */
    private static final int OFFERS_EIGHTHS = 3;

    final RdmaDevice device;
    final Counters counters;

    private final int maxEntries;
    private final long budgetBytes;
    /** Stands between the newest and the oldest of the idle registrations. */
    private final Registration idle = new Registration(0, 0, RdmaDevice.REFUSED);

    private long bytesThatDeviceTakes = Long.MAX_VALUE;
    private long windowBytes;
    private long registeredBytes;
    private int entries;
    private long idleBytes;
    private int idleEntries;
    private long offerLimitBytes;
    private long offeredBytes;
    private int offeredEntries;
    private boolean closed;

    /** The budget is for pinned bytes, and includes the device's own pools. */
    public RegistrationCache(RdmaDevice device, long budgetBytes, int maxEntries, Counters counters) {
        this.device = device;
        this.budgetBytes = budgetBytes;
        this.maxEntries = maxEntries;
        this.counters = counters;
        this.windowBytes = windowFor(limitBytes());
        this.offerLimitBytes = limitBytes() / 8 * OFFERS_EIGHTHS;
    }

    /**
     * Returns a registration that holds all or the start of a range, and stays until it is {@linkplain #release
     * released}; or null if there can be none now.
     */
    public @Nullable Registration acquire(Memory memory, long offset, long bytes) {
        Lifetime lifetime = memory.lifetime();
        if (lifetime == null) {
            return null;
        }
        long address = memory.position(offset);
        if (find(lifetime, address, bytes) instanceof Registration entry) {
            counters.add(Counter.CACHE_HITS, 1);
            if (entry.users++ == 0) {
                leaveIdle(entry);
            }
            return entry;
        }
        return onMiss(lifetime, memory, address, bytes);
    }

    public void release(Registration entry) {
        if (--entry.users > 0) {
            return;
        }
        if (entry.owner == null) {
            unregister(entry);
        } else {
            entry.linkBefore(idle);
            idleBytes += entry.bytes();
            idleEntries++;
        }
    }

    /** Tells whether reads and writes of registered memory need no help from the peer's processor. */
    public boolean offloadsReads() {
        return device.offloadsReads();
    }

    /** As {@link #acquire}, within the offers' share. {@link #releaseOffered} undoes it. */
    @Nullable
    Registration acquireOffered(Memory memory, long offset, long bytes) {
        Registration known = find(requireNonNull(memory.lifetime()), memory.position(offset), bytes);
        // Asked beforehand too, so that a flood of offers neither registers nor evicts anything.
        if (known == null ? !hasRoomToOffer(Math.min(bytes, windowBytes)) : !mayOffer(known)) {
            return null;
        }
        Registration entry = acquire(memory, offset, bytes);
        if (entry == null) {
            return null;
        }
        if (!mayOffer(entry)) {
            release(entry);
            return null;
        }
        if (entry.offers++ == 0) {
            offeredBytes += entry.bytes();
            offeredEntries++;
        }
        return entry;
    }

    void releaseOffered(Registration entry) {
        if (--entry.offers == 0) {
            offeredBytes -= entry.bytes();
            offeredEntries--;
        }
        release(entry);
    }

    long offerLimitBytes() {
        return offerLimitBytes;
    }

    /** Tells whether the registrations in use leave at least half of the budget to others. */
    boolean isHalfFree() {
        return registeredBytes - idleBytes <= limitBytes() / 2 && entries - idleEntries <= maxEntries / 2;
    }

    /** Brings the counter of pinned bytes up to date, since the device's pools grow unasked. */
    public void notePinned() {
        if (!closed) {
            counters.reach(Counter.PEAK_PINNED_BYTES, device.poolBytes() + registeredBytes * device.pinsPerPage());
        }
    }

    /** Unregisters all that is idle, and never calls the device again. */
    public void close() {
        while (idleEntries > 0) {
            retire(idle.newer);
        }
        closed = true;
    }

    /** Hides a registration from look-ups, and unregisters it as soon as nobody uses it. */
    void retire(Registration entry) {
        requireNonNull(entry.owner).remove(entry);
        if (entry.users == 0) {
            leaveIdle(entry);
            unregister(entry);
        }
    }

    private @Nullable Registration find(Lifetime lifetime, long address, long bytes) {
        return lifetime.dependent() instanceof Registrations known
                        && known.floor(address) instanceof Registration entry
                        && entry.end >= Math.min(address + bytes, windowStart(address) + windowBytes)
                ? entry
                : null;
    }

    private boolean mayOffer(Registration entry) {
        return entry.offers > 0 || hasRoomToOffer(entry.bytes());
    }

    private boolean hasRoomToOffer(long bytes) {
        return offeredBytes + bytes <= offerLimitBytes && offeredEntries < maxEntries * (long) OFFERS_EIGHTHS / 8;
    }

    private @Nullable Registration onMiss(Lifetime lifetime, Memory memory, long address, long bytes) {
        counters.add(Counter.CACHE_MISSES, 1);
        CollectedMemory.endCollected();
        Registrations known =
                lifetime.dependent() instanceof Registrations attached ? attached : new Registrations(this);
        lifetime.attach(known);
        long window = windowStart(address);
        long windowEnd = window + windowBytes;
        if (known.floor(windowEnd - 1) instanceof Registration neighbour && neighbour.end > window) {
            long end = Math.min(windowEnd, memory.position(memory.capacityBytes()));
            Registration wide = register(known, Math.max(window, memory.position(0)), end);
            if (wide != null) {
                return wide;
            }
        }
        return register(known, address, Math.min(address + bytes, windowEnd));
    }

    private @Nullable Registration register(Registrations known, long from, long to) {
        long start = from & -SharedFiles.PAGE_BYTES;
        long end = RawMemory.alignUp(to, SharedFiles.PAGE_BYTES);
        long limitBytes = limitBytes();
        offerLimitBytes = limitBytes / 8 * OFFERS_EIGHTHS;
        if (registeredBytes - idleBytes + end - start > limitBytes || entries - idleEntries >= maxEntries) {
            evictDownTo(limitBytes, maxEntries);
            return null;
        }
        known.retireInside(start, end);
        evictDownTo(limitBytes - (end - start), maxEntries - 1);
        long handle = device.register(start, end - start);
        if (handle == RdmaDevice.REFUSED) {
            onRefusal(end - start);
            return null;
        }
        Registration entry = new Registration(start, end, handle);
        entry.users = 1;
        known.add(entry);
        registeredBytes += entry.bytes();
        entries++;
        counters.reach(Counter.PEAK_CACHE_ENTRIES, entries);
        counters.reach(Counter.PEAK_REGISTERED_BYTES, registeredBytes);
        notePinned();
        return entry;
    }

    /** Stays well below where the device refused, since its own pools must still be able to grow. */
    private void onRefusal(long wantedBytes) {
        counters.add(Counter.CACHE_REFUSALS, 1);
        long lower = Math.max(registeredBytes, wantedBytes) / 4 * 3;
        bytesThatDeviceTakes = Math.max(2 * MIN_WINDOW_BYTES, Math.min(bytesThatDeviceTakes, lower));
        windowBytes = Math.min(windowBytes, windowFor(limitBytes()));
        evictDownTo(limitBytes(), maxEntries);
    }

    private void evictDownTo(long bytes, int count) {
        while (idleEntries > 0 && (registeredBytes > bytes || entries > count)) {
            counters.add(Counter.CACHE_EVICTIONS, 1);
            retire(idle.newer);
        }
    }

    private void leaveIdle(Registration entry) {
        entry.unlink();
        idleBytes -= entry.bytes();
        idleEntries--;
    }

    private void unregister(Registration entry) {
        if (!closed) {
            device.unregister(entry.handle, entry.bytes());
        }
        registeredBytes -= entry.bytes();
        entries--;
    }

    long limitBytes() {
        long left = budgetBytes - device.poolBytes() - device.headroomBytes();
        return Math.min(bytesThatDeviceTakes, left / Math.max(1, device.pinsPerPage()));
    }

    private long windowStart(long address) {
        return address & -windowBytes;
    }

    private static long windowFor(long limitBytes) {
        return Long.highestOneBit(Math.clamp(limitBytes / WINDOWS_PER_BUDGET, MIN_WINDOW_BYTES, MAX_WINDOW_BYTES));
    }
}
