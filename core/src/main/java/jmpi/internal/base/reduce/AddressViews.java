package jmpi.internal.base.reduce;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/**
 * The address space as NIO buffers of floating-point numbers. JDK 25 vectorises loops that read those, but not loops
 * that read such numbers from a segment, which loads them as integers.
 */
final class AddressViews<B extends Buffer> {
    private static final int SHIFT = 30;
    private static final int OFFSET_MASK = (1 << SHIFT) - 1;

    /** Each rank of a host has its heap in a view of its own. */
    private static final int SLOTS = 509;

    private final boolean isOfFloats;
    private final @Nullable Buffer[] views = new Buffer[SLOTS];
    private final long[] numbers = new long[SLOTS];

    private AddressViews(boolean isOfFloats) {
        this.isOfFloats = isOfFloats;
    }

    static AddressViews<FloatBuffer> ofFloats() {
        return new AddressViews<>(true);
    }

    static AddressViews<DoubleBuffer> ofDoubles() {
        return new AddressViews<>(false);
    }

    static int offsetOf(long address) {
        return (int) address & OFFSET_MASK;
    }

    /** Returns a view that holds a kernel's block from {@code address}, which is {@link #offsetOf} bytes into it. */
    @SuppressWarnings("unchecked")
    B around(long address) {
        long number = address >>> SHIFT;
        int slot = (int) (number % SLOTS);
        Buffer view = views[slot];
        if (view == null || numbers[slot] != number) {
            ByteBuffer bytes = RawMemory.ALL
                    .asSlice(number << SHIFT, OFFSET_MASK + 1L + Kernel.BLOCK_BYTES)
                    .asByteBuffer()
                    .order(ByteOrder.nativeOrder());
            view = isOfFloats ? bytes.asFloatBuffer() : bytes.asDoubleBuffer();
            views[slot] = view;
            numbers[slot] = number;
        }
        return (B) view;
    }
}
