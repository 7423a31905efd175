package jmpi.internal.transport.registration;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Counter;
import jmpi.ffi.SharedFiles;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.stats.Counters;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.BeforeTry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The cache against plain models. It never touches memory, so the addresses here are made up. */
class RegistrationCacheTest {
    private static final long PAGE = SharedFiles.PAGE_BYTES;
    private static final long MIB = 1 << 20;
    private static final long SLOT_BYTES = 64 * MIB;

    private record Held(Registration entry, long address) {}

    private PretendDevice device;
    private Counters counters;

    @BeforeEach
    @BeforeTry
    void reset() {
        device = new PretendDevice();
        counters = new Counters();
    }

    @Property(seed = "1", tries = 100)
    void hitsAndEvictsAsAnLruListWould(
            @ForAll Random random, @ForAll @IntRange(min = 1, max = 20) int capacity, @ForAll boolean boundByBytes) {
        RegistrationCache cache = boundByBytes ? cache(capacity * PAGE, 1000) : cache(Long.MAX_VALUE, capacity);
        List<Memory> buffers =
                IntStream.range(0, 30).mapToObj(slot -> buffer(slot, PAGE)).toList();
        LinkedHashSet<Memory> model = new LinkedHashSet<>();
        long hits = 0;
        long evictions = 0;
        for (int step = 0; step < 500; step++) {
            Memory buffer = buffers.get(random.nextInt(1 + random.nextInt(buffers.size())));
            hits += model.contains(buffer) ? 1 : 0;
            model.addLast(buffer);
            if (model.size() > capacity) {
                model.removeFirst();
                evictions++;
            }
            cache.release(cache.acquire(buffer, random.nextInt(100), 1 + random.nextInt(100)));
            assertThat(counters.get(Counter.CACHE_HITS)).isEqualTo(hits);
            assertThat(counters.get(Counter.CACHE_EVICTIONS)).isEqualTo(evictions);
            assertThat(device.entries()).isEqualTo(model.size());
        }
    }

    @Property(seed = "1", tries = 200)
    void staysInBoundsKeepsWhatIsInUseAndIsNeverStale(@ForAll Random random) {
        long budget = (1 + random.nextInt(16)) * MIB;
        int maxEntries = 1 + random.nextInt(24);
        device.poolBytes = random.nextInt(2) * MIB / 2;
        device.pinsPerPage = 1 + random.nextInt(2);
        device.refusesAnyway = () -> random.nextInt(200) == 0;
        RegistrationCache cache = cache(budget, maxEntries);
        Memory[] buffers = new Memory[6];
        Arrays.setAll(buffers, slot -> buffer(slot, 1 + random.nextLong(8 * MIB)));
        Map<Long, Lifetime> owners = new HashMap<>();
        List<Held> held = new ArrayList<>();
        for (int step = 0; step < 400; step++) {
            int slot = random.nextInt(buffers.length);
            Memory buffer = buffers[slot];
            long offset = random.nextLong(buffer.capacityBytes());
            int action = random.nextInt(20);
            if (action == 0) {
                buffer.lifetime().end();
                buffers[slot] = buffer(slot, buffer.capacityBytes());
            } else if (action < 11 && !held.isEmpty()) {
                cache.release(held.remove(random.nextInt(held.size())).entry);
            } else if (cache.acquire(buffer, offset, 1 + random.nextLong(buffer.capacityBytes() - offset))
                    instanceof Registration entry) {
                assertThat(owners.computeIfAbsent(entry.handle, _ -> buffer.lifetime()))
                        .isSameAs(buffer.lifetime());
                assertThat(entry.start).isGreaterThan(buffer.position(0) - PAGE);
                assertThat(entry.end).isLessThan(buffer.position(buffer.capacityBytes()) + PAGE);
                held.add(new Held(entry, buffer.position(offset)));
            }
            assertThat(held).allMatch(use -> device.covers(use.entry.handle, use.address, 1));
            assertThat(device.entries()).isLessThanOrEqualTo(maxEntries);
            assertThat(device.poolBytes + device.registeredBytes * device.pinsPerPage)
                    .isLessThanOrEqualTo(budget);
        }
        held.forEach(use -> cache.release(use.entry));
        Stream.of(buffers).forEach(buffer -> buffer.lifetime().end());
        assertThat(device.entries()).isZero();
        assertThat(counters.get(Counter.PEAK_CACHE_ENTRIES)).isEqualTo(device.peakEntries);
    }

    @Test
    void aRegistrationServesItsSlicesWithoutAllocating() {
        RegistrationCache cache = cache(64 * MIB, 10);
        Memory buffer = buffer(0, MIB);
        cache.release(cache.acquire(buffer, 0, MIB));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int offset = 0; offset < 100_000; offset++) {
            cache.release(cache.acquire(buffer, offset, 5000));
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
        assertThat(counters.get(Counter.CACHE_HITS)).isEqualTo(100_000);
        assertThat(device.entries()).isOne();
    }

    @Test
    void aTransferLargerThanTheBudgetGoesInPieces() {
        Memory buffer = buffer(0, 50 * MIB);
        assertThat(registeredBytesOfAPass(cache(2 * MIB, 10), buffer)).isEqualTo(50 * MIB);
        assertThat(counters.get(Counter.PEAK_PINNED_BYTES)).isBetween(1L, 2 * MIB);
    }

    @Test
    void refusalsLowerTheBudgetUntilTheyStop() {
        device.limitBytes = MIB;
        RegistrationCache cache = cache(1024 * MIB, 1000);
        Memory buffer = buffer(0, 50 * MIB);
        for (int pass = 0; pass < 10; pass++) {
            registeredBytesOfAPass(cache, buffer);
        }
        long refusals = counters.get(Counter.CACHE_REFUSALS);
        assertThat(refusals).isPositive();
        assertThat(registeredBytesOfAPass(cache, buffer)).isEqualTo(50 * MIB);
        assertThat(counters.get(Counter.CACHE_REFUSALS)).isEqualTo(refusals);
    }

    @Test
    void memoryOfUnknownLifetimeIsDeclined() {
        RegistrationCache cache = cache(64 * MIB, 10);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment closeable = arena.allocate(PAGE);
            MemorySegment global = MemorySegment.ofAddress(closeable.address()).reinterpret(PAGE);
            assertThat(List.of(closeable, global, MemorySegment.ofArray(new byte[10])))
                    .allMatch(segment -> cache.acquire(ContiguousMemory.of(segment), 0, 10) == null);
        }
    }

    @Test
    void theCacheDoesNotKeepACollectedBufferAlive() {
        RegistrationCache cache = cache(64 * MIB, 10);
        cache.release(
                cache.acquire(ContiguousMemory.of(MemorySegment.ofBuffer(ByteBuffer.allocateDirect(100))), 0, 100));
        assertThat(device.entries()).isOne();
        while (device.entries() > 0 && !Thread.currentThread().isInterrupted()) {
            System.gc();
            cache.collected.endCollected();
        }
        assertThat(device.entries()).isZero();
    }

    /** Goes through a buffer as a transfer does, until the cache declines. */
    private static long registeredBytesOfAPass(RegistrationCache cache, Memory buffer) {
        long done = 0;
        while (done < buffer.capacityBytes()
                && cache.acquire(buffer, done, buffer.capacityBytes() - done) instanceof Registration entry) {
            done = Math.min(buffer.capacityBytes(), entry.end - buffer.position(0));
            cache.release(entry);
        }
        return done;
    }

    private RegistrationCache cache(long budgetBytes, int maxEntries) {
        return new RegistrationCache(device, budgetBytes, maxEntries, counters);
    }

    private static Memory buffer(int slot, long bytes) {
        return ContiguousMemory.at((slot + 1) * SLOT_BYTES, bytes, new Lifetime());
    }
}
