package jmpi.internal.base.reduce;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;

/** Turns sums of floats or doubles into averages, in any kind of memory. */
final class Divider {
    private static final int BLOCK_BYTES = Kernel.BLOCK_BYTES;

    private final float[] floats = new float[BLOCK_BYTES / Float.BYTES];
    private final double[] doubles = new double[BLOCK_BYTES / Double.BYTES];
    private final Memory floatsMemory = ContiguousMemory.ofArray(floats, BLOCK_BYTES);
    private final Memory doublesMemory = ContiguousMemory.ofArray(doubles, BLOCK_BYTES);

    void divide(Element element, Memory memory, long offset, long bytes, int divisor) {
        boolean isFloat = element.value() == Element.FLOAT;
        Memory stage = isFloat ? floatsMemory : doublesMemory;
        for (long done = 0; done < bytes; done += BLOCK_BYTES) {
            int block = (int) Math.min(BLOCK_BYTES, bytes - done);
            Memory.copy(memory, offset + done, stage, 0, block);
            if (isFloat) {
                divide(floats, block / Float.BYTES, divisor);
            } else {
                divide(doubles, block / Double.BYTES, divisor);
            }
            Memory.copy(stage, 0, memory, offset + done, block);
        }
    }

    static void divide(float[] values, int count, float divisor) {
        for (int i = 0; i < count; i++) {
            values[i] /= divisor;
        }
    }

    private static void divide(double[] values, int count, double divisor) {
        for (int i = 0; i < count; i++) {
            values[i] /= divisor;
        }
    }
}
