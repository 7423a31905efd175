package jmpi.internal.base.reduce;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;

/**
 * Reduces a block of half-precision operands in {@code float}, and rounds once. Each loop is simple enough to
 * vectorise.
 */
final class HalfAccumulator {
    static final int BLOCK_BYTES = 4096;

    private static final int BLOCK = BLOCK_BYTES / Short.BYTES;

    /** Rounding could carry a NaN's payload into its exponent and sign, or leave none of it. */
    private static final int QUIET_NAN = 0x7FC0_0000;

    private final short[] halves = new short[BLOCK];
    private final float[] operand = new float[BLOCK];
    private final float[] result = new float[BLOCK];
    private final Memory halvesMemory = ContiguousMemory.ofArray(halves, BLOCK_BYTES);
    private final Memory operandMemory = ContiguousMemory.ofArray(operand, 2L * BLOCK_BYTES);
    private final Memory resultMemory = ContiguousMemory.ofArray(result, 2L * BLOCK_BYTES);

    /**
     * The JIT vectorises neither {@code intBitsToFloat} nor a shift from short to int. So bfloat16s are read as pairs,
     * whose lower halves are all put before the upper ones, and a copy gives the bits their type.
     */
    private final int[] lower = new int[BLOCK / 2];

    private final int[] upper = new int[BLOCK / 2];
    private final Memory lowerMemory = ContiguousMemory.ofArray(lower, BLOCK_BYTES);
    private final Memory upperMemory = ContiguousMemory.ofArray(upper, BLOCK_BYTES);

    private Predefined operation = Predefined.SUM;
    private boolean isBinary16;
    private int bytes;
    private int count;
    private int operands;

    void begin(Predefined reduction, Element element, int blockBytes) {
        operation = reduction;
        isBinary16 = element == Element.FLOAT16;
        bytes = blockBytes;
        count = 2 * Math.ceilDiv(bytes, Integer.BYTES);
        operands = 0;
    }

    void add(Memory memory, long offset) {
        boolean isFirst = operands++ == 0;
        if (isBinary16) {
            Memory.copy(memory, offset, halvesMemory, 0, bytes);
            widen(halves, isFirst ? result : operand, count);
        } else {
            Memory floats = isFirst ? resultMemory : operandMemory;
            long halfOfAll = (long) count * Short.BYTES;
            Memory.copy(memory, offset, upperMemory, 0, bytes);
            split(lower, upper, count / 2);
            Memory.copy(lowerMemory, 0, floats, 0, halfOfAll);
            Memory.copy(upperMemory, 0, floats, halfOfAll, halfOfAll);
        }
        if (isFirst) {
            return;
        }
        if (operation == Predefined.SUM || operation == Predefined.AVG) {
            sum(result, operand, count);
        } else {
            for (int i = 0; i < count; i++) {
                result[i] = (float) operation.apply(result[i], operand[i]);
            }
        }
    }

    void store(Memory out, long offset) {
        if (operation == Predefined.AVG) {
            Divider.divide(result, count, operands);
        }
        if (isBinary16) {
            narrow(result, halves, count);
            Memory.copy(halvesMemory, 0, out, offset, bytes);
        } else {
            long halfOfAll = (long) count * Short.BYTES;
            Memory.copy(resultMemory, 0, lowerMemory, 0, halfOfAll);
            Memory.copy(resultMemory, halfOfAll, upperMemory, 0, halfOfAll);
            roundToEven(lower, count / 2);
            roundToEven(upper, count / 2);
            join(lower, upper, count / 2);
            Memory.copy(upperMemory, 0, out, offset, bytes);
        }
    }

    private static void widen(short[] in, float[] out, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = Float.float16ToFloat(in[i]);
        }
    }

    private static void narrow(float[] in, short[] out, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = Float.floatToFloat16(in[i]);
        }
    }

    private static void sum(float[] inOut, float[] in, int count) {
        for (int i = 0; i < count; i++) {
            inOut[i] += in[i];
        }
    }

    private static void split(int[] lower, int[] upper, int count) {
        for (int i = 0; i < count; i++) {
            int pair = upper[i];
            lower[i] = pair << Short.SIZE;
            upper[i] = pair & 0xFFFF_0000;
        }
    }

    private static void roundToEven(int[] bits, int count) {
        for (int i = 0; i < count; i++) {
            int value = bits[i];
            int nanMask = (0x7F80_0000 - (value & Integer.MAX_VALUE)) >> (Integer.SIZE - 1);
            int rounded = value + 0x7FFF + ((value >> Short.SIZE) & 1);
            bits[i] = (rounded & ~nanMask) | (QUIET_NAN & nanMask);
        }
    }

    private static void join(int[] lower, int[] upper, int count) {
        for (int i = 0; i < count; i++) {
            upper[i] = (upper[i] & 0xFFFF_0000) | (lower[i] >>> Short.SIZE);
        }
    }
}
