package jmpi.internal.base.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import jmpi.ffi.RawMemory;

/**
 * Loops that move words between a strided place and addresses, where a bulk copy for each would cost ten times as much.
 * Each kind of memory has its own loop, since the JIT compiles a loop that has seen two kinds to slow code.
 */
final class StridedCopy {
    private StridedCopy() {}

    /** Returns the width of the words that {@link #ofArray} moves for an array, or 0 if it has no loop for it. */
    static int wordBytes(Object array) {
        if (array instanceof double[] || array instanceof long[]) {
            return Long.BYTES;
        }
        return array instanceof int[] || array instanceof float[] ? Integer.BYTES : 0;
    }

    /** The packed words lie end to end, which lets the compiler drop their checks. */
    static void ofArray(boolean packs, Object array, int first, int step, int count, long packed) {
        if (array instanceof double[] doubles) {
            ofDoubles(packs, doubles, first, step, count, packed);
        } else if (array instanceof long[] longs) {
            ofLongs(packs, longs, first, step, count, packed);
        } else if (array instanceof int[] ints) {
            ofInts(packs, ints, first, step, count, packed);
        } else {
            ofFloats(packs, (float[]) array, first, step, count, packed);
        }
    }

    static void ofAddresses(int wordBytes, long from, long fromStep, long to, long toStep, int count) {
        if (wordBytes == Long.BYTES) {
            for (int i = 0; i < count; i++) {
                RawMemory.putLong(to + i * toStep, RawMemory.getLong(from + i * fromStep));
            }
        } else {
            for (int i = 0; i < count; i++) {
                RawMemory.putInt(to + i * toStep, RawMemory.getInt(from + i * fromStep));
            }
        }
    }

    static void ofNative(
            boolean packs, int wordBytes, MemorySegment segment, long at, long step, int count, long packed, int gap) {
        for (int i = 0; i < count; i++) {
            long address = packed + (long) i * gap;
            if (wordBytes == Long.BYTES && packs) {
                RawMemory.putLong(address, segment.get(JAVA_LONG_UNALIGNED, at + i * step));
            } else if (wordBytes == Long.BYTES) {
                segment.set(JAVA_LONG_UNALIGNED, at + i * step, RawMemory.getLong(address));
            } else if (packs) {
                RawMemory.putInt(address, segment.get(JAVA_INT_UNALIGNED, at + i * step));
            } else {
                segment.set(JAVA_INT_UNALIGNED, at + i * step, RawMemory.getInt(address));
            }
        }
    }

    private static void ofDoubles(boolean packs, double[] array, int first, int step, int count, long packed) {
        if (packs) {
            for (int i = 0, at = first; i < count; i++, at += step) {
                RawMemory.putLong(packed + (long) i * Long.BYTES, Double.doubleToRawLongBits(array[at]));
            }
        } else {
            for (int i = 0, at = first; i < count; i++, at += step) {
                array[at] = Double.longBitsToDouble(RawMemory.getLong(packed + (long) i * Long.BYTES));
            }
        }
    }

    private static void ofLongs(boolean packs, long[] array, int first, int step, int count, long packed) {
        if (packs) {
            for (int i = 0, at = first; i < count; i++, at += step) {
                RawMemory.putLong(packed + (long) i * Long.BYTES, array[at]);
            }
        } else {
            for (int i = 0, at = first; i < count; i++, at += step) {
                array[at] = RawMemory.getLong(packed + (long) i * Long.BYTES);
            }
        }
    }

    private static void ofInts(boolean packs, int[] array, int first, int step, int count, long packed) {
        if (packs) {
            for (int i = 0, at = first; i < count; i++, at += step) {
                RawMemory.putInt(packed + (long) i * Integer.BYTES, array[at]);
            }
        } else {
            for (int i = 0, at = first; i < count; i++, at += step) {
                array[at] = RawMemory.getInt(packed + (long) i * Integer.BYTES);
            }
        }
    }

    private static void ofFloats(boolean packs, float[] array, int first, int step, int count, long packed) {
        if (packs) {
            for (int i = 0, at = first; i < count; i++, at += step) {
                RawMemory.putInt(packed + (long) i * Integer.BYTES, Float.floatToRawIntBits(array[at]));
            }
        } else {
            for (int i = 0, at = first; i < count; i++, at += step) {
                array[at] = Float.intBitsToFloat(RawMemory.getInt(packed + (long) i * Integer.BYTES));
            }
        }
    }
}
