package jmpi.perf.micro;

import static java.util.Objects.requireNonNull;

import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.transport.registration.RegistrationCache;
import jmpi.internal.transport.spi.RdmaDevice;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The registration cache's own cost, on a device that costs nothing and so needs no real memory. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Benchmark)
public class RegistrationCaching {
    private static final long BUFFER_BYTES = 64 << 10;

    @Param({"10", "10000"})
    public int entries;

    private final SplittableRandom random = new SplittableRandom(1);
    private RegistrationCache cache;
    private Memory[] buffers;
    private int next;

    @Setup
    public void fill() {
        cache = new RegistrationCache(new FreeDevice(), Long.MAX_VALUE, entries + 1, new Counters());
        buffers = IntStream.range(0, 2 * entries + 2)
                .mapToObj(index -> buffer(index, new Lifetime()))
                .toArray(Memory[]::new);
        for (; next < entries; next++) {
            use(buffers[next]);
        }
    }

    /** Buffers in random order. */
    @Benchmark
    public void hit() {
        use(buffers[random.nextInt(entries)]);
    }

    /** A new buffer, for which there is room, and its end. */
    @Benchmark
    public void miss() {
        Lifetime lifetime = new Lifetime();
        use(buffer(buffers.length, lifetime));
        lifetime.end();
    }

    /** Twice the buffers that fit, in turn, so that each pushes the oldest out. */
    @Benchmark
    public void eviction() {
        use(buffers[next]);
        next = (next + 1) % buffers.length;
    }

    private void use(Memory buffer) {
        cache.release(requireNonNull(cache.acquire(buffer, 0, BUFFER_BYTES)));
    }

    private static Memory buffer(int index, Lifetime lifetime) {
        return ContiguousMemory.at((index + 1) * BUFFER_BYTES, BUFFER_BYTES, lifetime);
    }

    private static final class FreeDevice implements RdmaDevice {
        @Override
        public boolean offloadsReads() {
            return true;
        }

        @Override
        public int pinsPerPage() {
            return 1;
        }

        @Override
        public long poolBytes() {
            return 0;
        }

        @Override
        public long headroomBytes() {
            return 0;
        }

        @Override
        public long register(long address, long bytes) {
            return address;
        }

        @Override
        public void unregister(long handle, long bytes) {}

        @Override
        public int packKey(long handle, long keyAddress, int capacityBytes) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void write(
                int peer, long key, int keyBytes, long remote, long handle, long address, long bytes, Completion done) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void read(
                int peer, long key, int keyBytes, long remote, long handle, long address, long bytes, Completion done) {
            throw new UnsupportedOperationException();
        }
    }
}
