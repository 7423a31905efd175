package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Loads and stores by address, with no bounds or lifetime checks.
 *
 * <p>Everything goes through one constant segment, so the JIT folds the segment's checks away and no access site ever
 * sees a second kind of segment.
 */
public final class RawMemory {
    /** The whole address space: an offset in this segment is an address. */
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    public static final int CACHE_LINE_BYTES = 64;

    /** Distance between words that different cores write; lines are prefetched in pairs. */
    public static final int PADDING_BYTES = 2 * CACHE_LINE_BYTES;

    private static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();

    private RawMemory() {}

    /** Returns a checked view of a range that dies with {@code arena}, which does not free it. */
    public static MemorySegment view(long address, long bytes, Arena arena) {
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, null);
    }

    /** Returns the address of zeroed, line-aligned memory that lasts as long as the arena. */
    public static long allocate(Arena arena, long bytes) {
        return arena.allocate(bytes, PADDING_BYTES).address();
    }

    /** Rounds {@code value} up to a multiple of {@code alignment}, a power of two. */
    public static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    /** Copies between ranges that are the same or do not overlap. */
    public static void copy(long from, long to, long bytes) {
        // Two overlapping moves cover a short range for less than the call into the JVM's copy costs.
        if (bytes > 2 * Long.BYTES) {
            MemorySegment.copy(ALL, from, ALL, to, bytes);
        } else if (bytes >= Long.BYTES) {
            putLong(to, getLong(from));
            putLong(to + bytes - Long.BYTES, getLong(from + bytes - Long.BYTES));
        } else if (bytes >= Integer.BYTES) {
            putInt(to, getInt(from));
            putInt(to + bytes - Integer.BYTES, getInt(from + bytes - Integer.BYTES));
        } else if (bytes > 0) {
            putByte(to, getByte(from));
            putByte(to + bytes / 2, getByte(from + bytes / 2));
            putByte(to + bytes - 1, getByte(from + bytes - 1));
        }
    }

    public static void zero(long address, long bytes) {
        ALL.asSlice(address, bytes).fill((byte) 0);
    }

    public static byte getByte(long address) {
        return ALL.get(JAVA_BYTE, address);
    }

    public static void putByte(long address, byte value) {
        ALL.set(JAVA_BYTE, address, value);
    }

    public static short getShort(long address) {
        return ALL.get(JAVA_SHORT_UNALIGNED, address);
    }

    public static void putShort(long address, short value) {
        ALL.set(JAVA_SHORT_UNALIGNED, address, value);
    }

    public static int getInt(long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    public static void putInt(long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    public static long getLong(long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    public static void putLong(long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    public static float getFloat(long address) {
        return ALL.get(JAVA_FLOAT_UNALIGNED, address);
    }

    public static void putFloat(long address, float value) {
        ALL.set(JAVA_FLOAT_UNALIGNED, address, value);
    }

    public static double getDouble(long address) {
        return ALL.get(JAVA_DOUBLE_UNALIGNED, address);
    }

    public static void putDouble(long address, double value) {
        ALL.set(JAVA_DOUBLE_UNALIGNED, address, value);
    }

    public static long getLongAcquire(long address) {
        return (long) LONG.getAcquire(ALL, address);
    }

    public static long getLongVolatile(long address) {
        return (long) LONG.getVolatile(ALL, address);
    }

    public static void putLongRelease(long address, long value) {
        LONG.setRelease(ALL, address, value);
    }

    public static boolean compareAndSetLong(long address, long expected, long value) {
        return (boolean) LONG.compareAndSet(ALL, address, expected, value);
    }

    public static long getAndAddLong(long address, long increment) {
        return (long) LONG.getAndAdd(ALL, address, increment);
    }

    public static int getIntVolatile(long address) {
        return (int) INT.getVolatile(ALL, address);
    }

    public static void putIntVolatile(long address, int value) {
        INT.setVolatile(ALL, address, value);
    }

    public static int getAndAddInt(long address, int increment) {
        return (int) INT.getAndAdd(ALL, address, increment);
    }

    public static int compareAndExchangeInt(long address, int expected, int value) {
        return (int) INT.compareAndExchange(ALL, address, expected, value);
    }

    public static long compareAndExchangeLong(long address, long expected, long value) {
        return (long) LONG.compareAndExchange(ALL, address, expected, value);
    }
}
