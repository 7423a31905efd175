package jmpi.internal.transport.registration;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Set;
import jmpi.Counter;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import jmpi.internal.base.memory.CollectedMemory;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.pin.PinnedArray;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.transport.spi.RdmaDevice;
import org.jspecify.annotations.Nullable;

/**
 * Keeps memory registered after use, within a budget of bytes and entries, and evicts what was used longest ago. It
 * never waits and never fails: what does not fit is declined, and travels in packets.
 *
 * <p>A registration keeps to one <em>chunk</em>, an aligned range that is a small share of the budget, so a transfer of
 * any size fits, a fragment at a time. The first miss in a chunk registers only the pages asked for; the next takes all
 * of the buffer that lies in the chunk, so that slices do not pile up entries.
 *
 * <p>It has a lock, because {@link ArrayPins} ends lifetimes on a thread of its own.
 */
public final class RegistrationCache {
    private static final int CHUNKS_PER_BUDGET = 8;
    private static final long MIN_CHUNK_BYTES = 64 << 10;
    private static final long MAX_CHUNK_BYTES = 16 << 20;

    /** RTS packets may never be matched, so together they hold at most this many eighths of the budget. */
    private static final int RTS_EIGHTHS = 3;

    final RdmaDevice device;
    final Counters counters;
    final CollectedMemory collected = new CollectedMemory();

    private final int maxEntries;
    private final long budgetBytes;
    /** The sentinel of the ring of idle registrations. Its {@code newer} link is the least recently used one. */
    private final Registration idle = new Registration(0, 0, RdmaDevice.REFUSED);

    /** The registrations that keep a Java array pinned. */
    private final Set<Registration> ofArrays = new HashSet<>();

    private long bytesThatDeviceTakes = Long.MAX_VALUE;
    private long chunkBytes;
    private long registeredBytes;
    private int entries;
    private long idleBytes;
    private int idleEntries;
    /** The limit as of the last registration, since asking the device is too slow for a hit. */
    private long lastLimitBytes;

    private long rtsHeldBytes;
    private int rtsHeldEntries;
    private boolean closed;

    /** The budget is for pinned bytes, and includes the device's own pools. */
    public RegistrationCache(RdmaDevice device, long budgetBytes, int maxEntries, Counters counters) {
        this.device = device;
        this.budgetBytes = budgetBytes;
        this.maxEntries = maxEntries;
        this.counters = counters;
        this.chunkBytes = chunkFor(limitBytes());
        this.lastLimitBytes = limitBytes();
    }

    /**
     * Returns a registration that holds all or the start of a range, and stays until it is {@linkplain #release
     * released}; or null if there can be none now.
     */
    public synchronized @Nullable Registration acquire(Memory memory, long offset, long bytes) {
        Lifetime lifetime = lifetimeOf(memory);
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

    /** Returns null for memory that cannot be registered. */
    @Nullable
    Lifetime lifetimeOf(Memory memory) {
        return collected.lifetimeOf(memory);
    }

    public synchronized void release(Registration entry) {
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

    /** As {@link #acquire}, within the share that RTS packets may hold. {@link #releaseForRts} undoes it. */
    @Nullable
    synchronized Registration acquireForRts(Memory memory, long offset, long bytes) {
        Registration known = find(requireNonNull(lifetimeOf(memory)), memory.position(offset), bytes);
        // Check the RTS share before registering too, so that a flood of RTS packets registers and evicts nothing.
        if (known == null ? !hasRoomForRts(Math.min(bytes, chunkBytes)) : !mayHoldForRts(known)) {
            return null;
        }
        Registration entry = acquire(memory, offset, bytes);
        if (entry == null) {
            return null;
        }
        if (!mayHoldForRts(entry)) {
            release(entry);
            return null;
        }
        if (entry.rtsUsers++ == 0) {
            rtsHeldBytes += entry.bytes();
            rtsHeldEntries++;
        }
        return entry;
    }

    synchronized void releaseForRts(Registration entry) {
        if (--entry.rtsUsers == 0) {
            rtsHeldBytes -= entry.bytes();
            rtsHeldEntries--;
        }
        release(entry);
    }

    long rtsLimitBytes() {
        return lastLimitBytes / 8 * RTS_EIGHTHS;
    }

    /** Tells whether acquiring a range would still leave room to register one more chunk. */
    synchronized boolean leavesRoomForChunk(Memory memory, long offset, long bytes) {
        if (lifetimeOf(memory) instanceof Lifetime lifetime
                && find(lifetime, memory.position(offset), bytes) instanceof Registration known
                && known.users > 0) {
            return true;
        }
        return registeredBytes - idleBytes + 2 * (chunkBytes + SharedFiles.PAGE_BYTES) <= lastLimitBytes
                && entries - idleEntries + 2 <= maxEntries;
    }

    /** Tells whether the registrations in use leave at least half of the budget to others. */
    synchronized boolean isHalfFree() {
        return registeredBytes - idleBytes <= limitBytes() / 2 && entries - idleEntries <= maxEntries / 2;
    }

    /** Brings the counter of pinned bytes up to date, since the device's pools grow unasked. */
    public synchronized void notePinned() {
        if (!closed) {
            counters.reach(Counter.PEAK_PINNED_BYTES, device.poolBytes() + registeredBytes * device.pinsPerPage());
        }
    }

    /** Unregisters all that is idle, and never calls the device again. */
    public synchronized void close() {
        while (idleEntries > 0) {
            retire(idle.newer);
        }
        closed = true;
    }

    /** Follows the closing of the device, which has ended the registrations that were still in use. */
    public synchronized void releasePins() {
        ofArrays.forEach(entry -> requireNonNull(entry.pin).release());
        ofArrays.clear();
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
        return lifetime.dependent() instanceof RegistrationIndex known
                        && known.floor(address) instanceof Registration entry
                        && entry.end >= Math.min(address + bytes, chunkStart(address) + chunkBytes)
                ? entry
                : null;
    }

    private boolean mayHoldForRts(Registration entry) {
        return entry.rtsUsers > 0 || hasRoomForRts(entry.bytes());
    }

    private boolean hasRoomForRts(long bytes) {
        return rtsHeldBytes + bytes <= rtsLimitBytes() && rtsHeldEntries < maxEntries * (long) RTS_EIGHTHS / 8;
    }

    private @Nullable Registration onMiss(Lifetime lifetime, Memory memory, long address, long bytes) {
        counters.add(Counter.CACHE_MISSES, 1);
        collected.endCollected();
        RegistrationIndex known =
                lifetime.dependent() instanceof RegistrationIndex attached ? attached : new RegistrationIndex(this);
        lifetime.attach(known);
        long chunk = chunkStart(address);
        long chunkEnd = chunk + chunkBytes;
        if (known.floor(chunkEnd - 1) instanceof Registration neighbour && neighbour.end > chunk) {
            long end = endInChunk(memory.position(memory.capacityBytes()), chunkEnd);
            Registration wide = register(lifetime, known, Math.max(chunk, memory.position(0)), end);
            if (wide != null) {
                return wide;
            }
        }
        return register(lifetime, known, address, endInChunk(address + bytes, chunkEnd));
    }

    private @Nullable Registration register(Lifetime lifetime, RegistrationIndex known, long from, long to) {
        long start = from & -SharedFiles.PAGE_BYTES;
        long end = RawMemory.alignUp(to, SharedFiles.PAGE_BYTES);
        long limitBytes = limitBytes();
        lastLimitBytes = limitBytes;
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
        if (lifetime.pin instanceof PinnedArray pin) {
            pin.retain();
            entry.pin = pin;
            ofArrays.add(entry);
        }
        known.add(entry);
        registeredBytes += entry.bytes();
        entries++;
        counters.reach(Counter.PEAK_CACHE_ENTRIES, entries);
        counters.reach(Counter.PEAK_REGISTERED_BYTES, registeredBytes);
        notePinned();
        return entry;
    }

    /** Lowers the limit to well below the size at which the device refused, to leave its own pools room to grow. */
    private void onRefusal(long wantedBytes) {
        counters.add(Counter.CACHE_REFUSALS, 1);
        long lower = Math.max(registeredBytes, wantedBytes) / 4 * 3;
        bytesThatDeviceTakes = Math.max(2 * MIN_CHUNK_BYTES, Math.min(bytesThatDeviceTakes, lower));
        chunkBytes = Math.min(chunkBytes, chunkFor(limitBytes()));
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
        if (entry.pin instanceof PinnedArray pin && !closed) {
            ofArrays.remove(entry);
            pin.release();
        }
        registeredBytes -= entry.bytes();
        entries--;
    }

    synchronized long limitBytes() {
        long left = budgetBytes - device.poolBytes() - device.headroomBytes();
        return Math.min(bytesThatDeviceTakes, left / Math.max(1, device.pinsPerPage()));
    }

    /**
     * Returns where a registration ends: at the chunk's end, or up to a page past it. A large array's header shifts its
     * last bytes over a chunk boundary, and they are not worth a fragment of their own.
     */
    private static long endInChunk(long end, long chunkEnd) {
        return end <= chunkEnd + SharedFiles.PAGE_BYTES ? end : chunkEnd;
    }

    private long chunkStart(long address) {
        return address & -chunkBytes;
    }

    private static long chunkFor(long limitBytes) {
        return Long.highestOneBit(Math.clamp(limitBytes / CHUNKS_PER_BUDGET, MIN_CHUNK_BYTES, MAX_CHUNK_BYTES));
    }
}
