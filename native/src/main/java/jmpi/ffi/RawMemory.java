package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Loads and stores by address, with no bounds or lifetime checks.
 *
 * <p>With {@code --add-exports java.base/jdk.internal.misc=ALL-UNNAMED}, which jmpirun passes, an access is one call of
 * the JDK's {@code Unsafe}. Otherwise it goes through one constant segment. Once compiled the two are as fast, but each
 * access to a segment is nine more methods to interpret and to compile.
 */
public final class RawMemory {
    /** The whole address space: an offset in this segment is an address. */
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    public static final int CACHE_LINE_BYTES = 64;

    /** Distance between words that different cores write; lines are prefetched in pairs. */
    public static final int PADDING_BYTES = 2 * CACHE_LINE_BYTES;

    /** Whether {@link #copy(Object, long, Object, long, long)} takes arrays. */
    public static final boolean REACHES_ARRAYS =
            Object.class.getModule().isExported("jdk.internal.misc", RawMemory.class.getModule());

    private static final @Nullable Unsafe UNSAFE = REACHES_ARRAYS ? Unsafe.getUnsafe() : null;

    private static final class Handles {
        static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();

        static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
    }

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

    /** Returns the offset of a primitive array's first element, for a copy. It needs {@link #REACHES_ARRAYS}. */
    public static long firstElementOf(Object array) {
        return requireNonNull(UNSAFE).arrayBaseOffset(array.getClass());
    }

    /** Copies between ranges that are the same or do not overlap. */
    public static void copy(long from, long to, long bytes) {
        copy(null, from, null, to, bytes);
    }

    /** As the other, where each side is an offset in an array, or with no array an address. */
    public static void copy(@Nullable Object fromArray, long from, @Nullable Object toArray, long to, long bytes) {
        if (UNSAFE == null) {
            copyBySegment(from, to, bytes);
        } else if (bytes >= Long.BYTES && bytes <= 2 * Long.BYTES) {
            // Two overlapping moves cost less than the call of the JVM's copy.
            UNSAFE.putLong(toArray, to, UNSAFE.getLong(fromArray, from));
            UNSAFE.putLong(toArray, to + bytes - Long.BYTES, UNSAFE.getLong(fromArray, from + bytes - Long.BYTES));
        } else {
            UNSAFE.copyMemory(fromArray, from, toArray, to, bytes);
        }
    }

    public static void zero(long address, long bytes) {
        ALL.asSlice(address, bytes).fill((byte) 0);
    }

    public static byte getByte(long address) {
        return UNSAFE != null ? UNSAFE.getByte(null, address) : ALL.get(JAVA_BYTE, address);
    }

    public static void putByte(long address, byte value) {
        if (UNSAFE != null) {
            UNSAFE.putByte(null, address, value);
        } else {
            ALL.set(JAVA_BYTE, address, value);
        }
    }

    public static short getShort(long address) {
        return UNSAFE != null ? UNSAFE.getShort(null, address) : ALL.get(JAVA_SHORT_UNALIGNED, address);
    }

    public static void putShort(long address, short value) {
        if (UNSAFE != null) {
            UNSAFE.putShort(null, address, value);
        } else {
            ALL.set(JAVA_SHORT_UNALIGNED, address, value);
        }
    }

    public static int getInt(long address) {
        return UNSAFE != null ? UNSAFE.getInt(null, address) : ALL.get(JAVA_INT_UNALIGNED, address);
    }

    public static void putInt(long address, int value) {
        if (UNSAFE != null) {
            UNSAFE.putInt(null, address, value);
        } else {
            ALL.set(JAVA_INT_UNALIGNED, address, value);
        }
    }

    public static long getLong(long address) {
        return UNSAFE != null ? UNSAFE.getLong(null, address) : ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    public static void putLong(long address, long value) {
        if (UNSAFE != null) {
            UNSAFE.putLong(null, address, value);
        } else {
            ALL.set(JAVA_LONG_UNALIGNED, address, value);
        }
    }

    public static float getFloat(long address) {
        return UNSAFE != null ? UNSAFE.getFloat(null, address) : ALL.get(JAVA_FLOAT_UNALIGNED, address);
    }

    public static void putFloat(long address, float value) {
        if (UNSAFE != null) {
            UNSAFE.putFloat(null, address, value);
        } else {
            ALL.set(JAVA_FLOAT_UNALIGNED, address, value);
        }
    }

    public static double getDouble(long address) {
        return UNSAFE != null ? UNSAFE.getDouble(null, address) : ALL.get(JAVA_DOUBLE_UNALIGNED, address);
    }

    public static void putDouble(long address, double value) {
        if (UNSAFE != null) {
            UNSAFE.putDouble(null, address, value);
        } else {
            ALL.set(JAVA_DOUBLE_UNALIGNED, address, value);
        }
    }

    /** A volatile load is the same instruction, and one call less for the interpreter. */
    public static long getLongAcquire(long address) {
        return UNSAFE != null ? UNSAFE.getLongVolatile(null, address) : (long) Handles.LONG.getAcquire(ALL, address);
    }

    public static long getLongVolatile(long address) {
        return UNSAFE != null ? UNSAFE.getLongVolatile(null, address) : (long) Handles.LONG.getVolatile(ALL, address);
    }

    public static void putLongRelease(long address, long value) {
        if (UNSAFE != null) {
            UNSAFE.putLongRelease(null, address, value);
        } else {
            Handles.LONG.setRelease(ALL, address, value);
        }
    }

    public static boolean compareAndSetLong(long address, long expected, long value) {
        return UNSAFE != null
                ? UNSAFE.compareAndSetLong(null, address, expected, value)
                : (boolean) Handles.LONG.compareAndSet(ALL, address, expected, value);
    }

    public static long getAndAddLong(long address, long increment) {
        return UNSAFE != null
                ? UNSAFE.getAndAddLong(null, address, increment)
                : (long) Handles.LONG.getAndAdd(ALL, address, increment);
    }

    public static long compareAndExchangeLong(long address, long expected, long value) {
        return UNSAFE != null
                ? UNSAFE.compareAndExchangeLong(null, address, expected, value)
                : (long) Handles.LONG.compareAndExchange(ALL, address, expected, value);
    }

    public static int getIntVolatile(long address) {
        return UNSAFE != null ? UNSAFE.getIntVolatile(null, address) : (int) Handles.INT.getVolatile(ALL, address);
    }

    public static void putIntVolatile(long address, int value) {
        if (UNSAFE != null) {
            UNSAFE.putIntVolatile(null, address, value);
        } else {
            Handles.INT.setVolatile(ALL, address, value);
        }
    }

    public static int getAndAddInt(long address, int increment) {
        return UNSAFE != null
                ? UNSAFE.getAndAddInt(null, address, increment)
                : (int) Handles.INT.getAndAdd(ALL, address, increment);
    }

    public static int compareAndExchangeInt(long address, int expected, int value) {
        return UNSAFE != null
                ? UNSAFE.compareAndExchangeInt(null, address, expected, value)
                : (int) Handles.INT.compareAndExchange(ALL, address, expected, value);
    }

    private static void copyBySegment(long from, long to, long bytes) {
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
}
