package jmpi.internal.base.reduce;

import static jmpi.internal.base.reduce.Predefined.BAND;
import static jmpi.internal.base.reduce.Predefined.BOR;
import static jmpi.internal.base.reduce.Predefined.BXOR;
import static jmpi.internal.base.reduce.Predefined.LAND;
import static jmpi.internal.base.reduce.Predefined.LOR;
import static jmpi.internal.base.reduce.Predefined.MAX;
import static jmpi.internal.base.reduce.Predefined.MIN;
import static jmpi.internal.base.reduce.Predefined.PROD;
import static jmpi.internal.base.reduce.Predefined.SUM;

import java.lang.constant.ConstantDescs;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Element;

/**
 * Never initialised under this name: {@link Kernel#create} defines a copy for each purpose. The static fields are then
 * constants to the JIT, which drops every branch on them and is left with one plain loop. That is why the branches
 * compare constants, and neither switch on an enum nor read its fields.
 */
final class KernelTemplate extends Kernel {
    private static final Purpose PURPOSE = purpose();
    private static final Predefined OPERATION = PURPOSE.operation();
    private static final Element ELEMENT = PURPOSE.element();
    private static final int WIDTH = ELEMENT.bytes;

    /** Told of this bound, the JIT knows that no index overflows; otherwise it leaves the NIO loops scalar. */
    private static final int MAX_COUNT = BLOCK_BYTES / WIDTH;

    /** With their top bits flipped, unsigned numbers compare as signed ones do. */
    private static final long FLIP = ELEMENT.isUnsigned() ? -1L << (Byte.SIZE * WIDTH - 1) : 0;

    private final AddressViews<FloatBuffer> floats = AddressViews.ofFloats();
    private final AddressViews<DoubleBuffer> doubles = AddressViews.ofDoubles();

    KernelTemplate(Arena arena) {
        super(ELEMENT, arena);
    }

    @Override
    void scalarLoop(long left, long right, long out, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) i * WIDTH;
            if (ELEMENT == Element.FLOAT) {
                RawMemory.putFloat(out + at, apply(RawMemory.getFloat(left + at), RawMemory.getFloat(right + at)));
            } else if (ELEMENT == Element.DOUBLE) {
                RawMemory.putDouble(out + at, apply(RawMemory.getDouble(left + at), RawMemory.getDouble(right + at)));
            } else if (WIDTH == Byte.BYTES) {
                RawMemory.putByte(out + at, (byte) apply(RawMemory.getByte(left + at), RawMemory.getByte(right + at)));
            } else if (WIDTH == Short.BYTES) {
                RawMemory.putShort(
                        out + at, (short) apply(RawMemory.getShort(left + at), RawMemory.getShort(right + at)));
            } else if (WIDTH == Integer.BYTES) {
                RawMemory.putInt(out + at, apply(RawMemory.getInt(left + at), RawMemory.getInt(right + at)));
            } else {
                RawMemory.putLong(out + at, apply(RawMemory.getLong(left + at), RawMemory.getLong(right + at)));
            }
        }
    }

    @Override
    void vectorLoop(long left, long right, Object array, int start, int count) {
        if (ELEMENT == Element.FLOAT) {
            loop(floats.around(left), left, floats.around(right), right, (float[]) array, start, count);
        } else if (ELEMENT == Element.DOUBLE) {
            loop(doubles.around(left), left, doubles.around(right), right, (double[]) array, start, count);
        } else {
            integerLoop(left, right, array, start, count);
        }
    }

    @Override
    void accumulateAt(long inOut, Object array, int start, int count) {
        for (int k = 0, end = Math.min(count, MAX_COUNT); k < end; k++) {
            long at = inOut + (long) k * WIDTH;
            if (ELEMENT == Element.FLOAT) {
                RawMemory.putFloat(at, apply(((float[]) array)[start + k], RawMemory.getFloat(at)));
            } else if (ELEMENT == Element.DOUBLE) {
                RawMemory.putDouble(at, apply(((double[]) array)[start + k], RawMemory.getDouble(at)));
            } else if (WIDTH == Byte.BYTES) {
                RawMemory.putByte(at, (byte) apply(((byte[]) array)[start + k], RawMemory.getByte(at)));
            } else if (WIDTH == Short.BYTES) {
                RawMemory.putShort(at, (short) apply(((short[]) array)[start + k], RawMemory.getShort(at)));
            } else if (WIDTH == Integer.BYTES) {
                RawMemory.putInt(at, apply(((int[]) array)[start + k], RawMemory.getInt(at)));
            } else {
                RawMemory.putLong(at, apply(((long[]) array)[start + k], RawMemory.getLong(at)));
            }
        }
    }

    @Override
    void accumulateIn(Object array, int start, long operand, int count) {
        for (int k = 0, end = Math.min(count, MAX_COUNT); k < end; k++) {
            long at = operand + (long) k * WIDTH;
            if (ELEMENT == Element.FLOAT) {
                ((float[]) array)[start + k] = apply(RawMemory.getFloat(at), ((float[]) array)[start + k]);
            } else if (ELEMENT == Element.DOUBLE) {
                ((double[]) array)[start + k] = apply(RawMemory.getDouble(at), ((double[]) array)[start + k]);
            } else if (WIDTH == Byte.BYTES) {
                ((byte[]) array)[start + k] = (byte) apply(RawMemory.getByte(at), ((byte[]) array)[start + k]);
            } else if (WIDTH == Short.BYTES) {
                ((short[]) array)[start + k] = (short) apply(RawMemory.getShort(at), ((short[]) array)[start + k]);
            } else if (WIDTH == Integer.BYTES) {
                ((int[]) array)[start + k] = apply(RawMemory.getInt(at), ((int[]) array)[start + k]);
            } else {
                ((long[]) array)[start + k] = apply(RawMemory.getLong(at), ((long[]) array)[start + k]);
            }
        }
    }

    private static void loop(FloatBuffer a, long left, FloatBuffer b, long right, float[] out, int start, int count) {
        int i = AddressViews.offsetOf(left) / WIDTH;
        int j = AddressViews.offsetOf(right) / WIDTH;
        for (int k = 0, end = Math.min(count, MAX_COUNT); k < end; k++) {
            out[start + k] = apply(a.get(i + k), b.get(j + k));
        }
    }

    private static void loop(
            DoubleBuffer a, long left, DoubleBuffer b, long right, double[] out, int start, int count) {
        int i = AddressViews.offsetOf(left) / WIDTH;
        int j = AddressViews.offsetOf(right) / WIDTH;
        for (int k = 0, end = Math.min(count, MAX_COUNT); k < end; k++) {
            out[start + k] = apply(a.get(i + k), b.get(j + k));
        }
    }

    private static void integerLoop(long left, long right, Object array, int start, int count) {
        for (int k = 0; k < count; k++) {
            long a = left + (long) k * WIDTH;
            long b = right + (long) k * WIDTH;
            if (WIDTH == Byte.BYTES) {
                ((byte[]) array)[start + k] = (byte) apply(RawMemory.getByte(a), RawMemory.getByte(b));
            } else if (WIDTH == Short.BYTES) {
                ((short[]) array)[start + k] = (short) apply(RawMemory.getShort(a), RawMemory.getShort(b));
            } else if (WIDTH == Integer.BYTES) {
                ((int[]) array)[start + k] = apply(RawMemory.getInt(a), RawMemory.getInt(b));
            } else {
                ((long[]) array)[start + k] = apply(RawMemory.getLong(a), RawMemory.getLong(b));
            }
        }
    }

    private static float apply(float a, float b) {
        if (OPERATION == SUM || OPERATION == PROD) {
            return OPERATION == SUM ? a + b : a * b;
        }
        return OPERATION == MIN ? Math.min(a, b) : Math.max(a, b);
    }

    private static double apply(double a, double b) {
        if (OPERATION == SUM || OPERATION == PROD) {
            return OPERATION == SUM ? a + b : a * b;
        }
        return OPERATION == MIN ? Math.min(a, b) : Math.max(a, b);
    }

    private static int apply(int a, int b) {
        int flip = (int) FLIP;
        if (OPERATION == SUM || OPERATION == PROD) {
            return OPERATION == SUM ? a + b : a * b;
        } else if (OPERATION == MIN || OPERATION == MAX) {
            return flip ^ (OPERATION == MIN ? Math.min(a ^ flip, b ^ flip) : Math.max(a ^ flip, b ^ flip));
        } else if (OPERATION == BAND || OPERATION == BOR || OPERATION == BXOR) {
            return OPERATION == BAND ? a & b : OPERATION == BOR ? a | b : a ^ b;
        }
        return logical((a | -a) >>> (Integer.SIZE - 1), (b | -b) >>> (Integer.SIZE - 1));
    }

    private static long apply(long a, long b) {
        if (OPERATION == SUM || OPERATION == PROD) {
            return OPERATION == SUM ? a + b : a * b;
        } else if (OPERATION == MIN || OPERATION == MAX) {
            return FLIP ^ (OPERATION == MIN ? Math.min(a ^ FLIP, b ^ FLIP) : Math.max(a ^ FLIP, b ^ FLIP));
        } else if (OPERATION == BAND || OPERATION == BOR || OPERATION == BXOR) {
            return OPERATION == BAND ? a & b : OPERATION == BOR ? a | b : a ^ b;
        }
        return logical(Long.signum(a) & 1, Long.signum(b) & 1);
    }

    private static int logical(int a, int b) {
        return OPERATION == LAND ? a & b : OPERATION == LOR ? a | b : a ^ b;
    }

    private static Purpose purpose() {
        try {
            return MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, Purpose.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a class can read its own data", e);
        }
    }
}
