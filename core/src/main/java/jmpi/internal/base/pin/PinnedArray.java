package jmpi.internal.base.pin;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import jmpi.ffi.JniArrays;
import org.jspecify.annotations.Nullable;

/**
 * An array that the collector leaves in place until its last holder has released it. Any thread may hold it.
 *
 * <p>A pin keeps all of its regions from being collected, garbage included. So the regions that all ranks of the JVM
 * have pinned are bounded, and most tightly those that small arrays share with other objects.
 */
public final class PinnedArray {
    private static final int SHARE_OF_HEAP = 2;

    private static final int SHARE_OF_HEAP_FOR_SMALL_ARRAYS = 8;

    /** How many small arrays are pinned in each region. Its monitor guards both this map and {@link #ownedRegions}. */
    private static final Map<Long, Integer> SHARED_REGIONS = new HashMap<>();

    private static long ownedRegions;

    public final long address;

    public final long bytes;

    private final ArrayPinning pinning;

    private final JniArrays.Critical critical;

    private final AtomicInteger holders = new AtomicInteger(1);

    private PinnedArray(ArrayPinning pinning, JniArrays.Critical critical, long bytes) {
        this.pinning = pinning;
        this.critical = critical;
        this.address = critical.address();
        this.bytes = bytes;
    }

    /** Returns a pin with one holder, or null if the JVM cannot pin or a bound has been reached. */
    public static @Nullable PinnedArray tryPin(Object array) {
        ArrayPinning pinning = ArrayPinning.ofThisJvm();
        long bytes = bytesOf(array);
        if (!(pinning.arrays() instanceof JniArrays arrays)
                || !couldFit(array)
                || !(arrays.pin(array) instanceof JniArrays.Critical critical)) {
            return null;
        }
        // Pin first and check the bounds afterwards, since only the address shows if the region is already counted.
        PinnedArray pin = new PinnedArray(pinning, critical, bytes);
        if (pin.count(1)) {
            return pin;
        }
        pin.release();
        return null;
    }

    /** Tells whether the array by itself is within the bounds. */
    public static boolean couldFit(Object array) {
        return bytesOf(array) <= Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP;
    }

    /** Returns how much of the heap the pins of this JVM hold. */
    public static long heldBytes() {
        synchronized (SHARED_REGIONS) {
            long regions = ownedRegions + SHARED_REGIONS.size();
            return regions == 0 ? 0 : regions * ArrayPinning.ofThisJvm().regionBytes();
        }
    }

    /** Returns the length of the regions that it holds. */
    public long footprintBytes() {
        return regions() * pinning.regionBytes();
    }

    public void retain() {
        holders.incrementAndGet();
    }

    public void release() {
        if (holders.decrementAndGet() == 0) {
            requireNonNull(pinning.arrays()).unpin(critical);
            var _ = count(-1);
        }
    }

    /** Adds (1) or removes (-1) this pin in the JVM's region counts, and tells whether they are then within bounds. */
    private boolean count(int change) {
        long heapRegions = Runtime.getRuntime().maxMemory() / pinning.regionBytes();
        synchronized (SHARED_REGIONS) {
            if (bytes >= pinning.regionBytes()) {
                ownedRegions += change * regions();
            } else {
                long region = address / pinning.regionBytes();
                int arrays = SHARED_REGIONS.getOrDefault(region, 0) + change;
                var _ = arrays == 0 ? SHARED_REGIONS.remove(region) : SHARED_REGIONS.put(region, arrays);
            }
            return SHARED_REGIONS.size() <= heapRegions / SHARE_OF_HEAP_FOR_SMALL_ARRAYS
                    && SHARED_REGIONS.size() + ownedRegions <= heapRegions / SHARE_OF_HEAP;
        }
    }

    private long regions() {
        return (address + bytes - 1) / pinning.regionBytes() - address / pinning.regionBytes() + 1;
    }

    private static long bytesOf(Object array) {
        long width = array instanceof byte[]
                ? Byte.BYTES
                : array instanceof char[] || array instanceof short[]
                        ? Short.BYTES
                        : array instanceof int[] || array instanceof float[] ? Integer.BYTES : Long.BYTES;
        return width * Array.getLength(array);
    }
}
