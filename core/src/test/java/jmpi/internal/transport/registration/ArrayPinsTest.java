package jmpi.internal.transport.registration;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.pin.ArrayPinning;
import jmpi.internal.base.pin.PinnedArray;
import jmpi.internal.base.stats.Counters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ArrayPinsTest {
    private static final int LONGS = 10_000;

    private final PretendDevice device = new PretendDevice();
    private final RegistrationCache cache = new RegistrationCache(device, 8 << 20, 64, new Counters());
    private final long heldBefore = PinnedArray.heldBytes();

    @Test
    void aPinnedArrayStaysInPlaceThroughCollections() {
        try (ArrayPins pins = new ArrayPins(true, ArrayPins.FOR_EVER)) {
            long[] array = new long[LONGS];
            ArrayPins.Lease lease = pins.acquire(ContiguousMemory.of(array));
            System.gc();
            array[7] = 42;
            assertThat(RawMemory.getLong(lease.memory.position(7 * Long.BYTES))).isEqualTo(42);
            lease.release();
            assertThat(PinnedArray.heldBytes()).isEqualTo(heldBefore);
        }
    }

    @Test
    void onlyAnArrayThatComesAgainKeepsItsRegistration() {
        try (ArrayPins pins = new ArrayPins(true, ArrayPins.FOR_EVER)) {
            long[] array = new long[LONGS];
            use(pins, array);
            assertThat(device.entries()).isZero();
            use(pins, array);
            assertThat(device.entries()).isPositive();
            assertThat(PinnedArray.heldBytes()).isGreaterThan(heldBefore);
        }
        assertThat(device.entries()).isZero();
        assertThat(PinnedArray.heldBytes()).isEqualTo(heldBefore);
    }

    @Test
    void anIdlePinEndsWithNoFurtherCall() throws InterruptedException {
        try (ArrayPins pins = new ArrayPins(true, ArrayPins.IDLE_NS)) {
            long[] array = new long[LONGS];
            use(pins, array);
            use(pins, array);
            while (PinnedArray.heldBytes() > heldBefore) {
                Thread.sleep(5);
            }
            assertThat(device.entries()).isZero();
        }
    }

    @Test
    void aRegistrationInUseKeepsItsArrayPinned() {
        try (ArrayPins pins = new ArrayPins(true, ArrayPins.FOR_EVER)) {
            ArrayPins.Lease lease = pins.acquire(ContiguousMemory.of(new long[LONGS]));
            Registration inUse = cache.acquire(lease.memory, 0, Long.BYTES * LONGS);
            lease.release();
            assertThat(PinnedArray.heldBytes()).isGreaterThan(heldBefore);
            cache.release(inUse);
            assertThat(device.entries()).isZero();
            assertThat(PinnedArray.heldBytes()).isEqualTo(heldBefore);
        }
    }

    @Test
    void smallArraysHoldAtMostAnEighthOfTheHeap() {
        long regionBytes = ArrayPinning.ofThisJvm().regionBytes();
        long heapBytes = Runtime.getRuntime().maxMemory();
        try (ArrayPins pins = new ArrayPins(true, ArrayPins.FOR_EVER)) {
            while (pins.acquire(ContiguousMemory.of(new byte[(int) regionBytes / 3])) != null) {
                assertThat(PinnedArray.heldBytes()).isLessThanOrEqualTo(heapBytes / 8);
            }
            assertThat(PinnedArray.heldBytes()).isGreaterThan(heapBytes / 8 - 2 * regionBytes);
        }
        assertThat(PinnedArray.heldBytes()).isEqualTo(heldBefore);
    }

    @Test
    void aVirtualThreadPinsAndAnotherThreadReleases() {
        try (ArrayPins pins = new ArrayPins(true, ArrayPins.FOR_EVER);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            long[] array = {42};
            ArrayPins.Lease lease = CompletableFuture.supplyAsync(
                            () -> pins.acquire(ContiguousMemory.of(array)), threads)
                    .join();
            System.gc();
            assertThat(RawMemory.getLong(lease.memory.position(0))).isEqualTo(42);
            lease.release();
            assertThat(PinnedArray.heldBytes()).isEqualTo(heldBefore);
        }
    }

    @Test
    void theThreadThatPinsForAVirtualOneDoesNotKeepTheArrayAlive() {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int round = 0; round < 20; round++) {
                assertThat(CompletableFuture.supplyAsync(ArrayPinsTest::isCollectedAfterItsPin, threads)
                                .join())
                        .isTrue();
            }
        }
    }

    private static boolean isCollectedAfterItsPin() {
        WeakReference<long[]> array = pinAndRelease();
        System.gc();
        return array.refersTo(null);
    }

    private static WeakReference<long[]> pinAndRelease() {
        long[] array = new long[LONGS];
        PinnedArray.tryPin(array).release();
        return new WeakReference<>(array);
    }

    private void use(ArrayPins pins, long[] array) {
        ArrayPins.Lease lease = pins.acquire(ContiguousMemory.of(array));
        cache.release(cache.acquire(lease.memory, 0, Long.BYTES * LONGS));
        lease.release();
    }
}
