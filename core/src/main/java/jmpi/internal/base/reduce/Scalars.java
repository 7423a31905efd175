package jmpi.internal.base.reduce;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Element;

/** Loads and stores one element, widened to a {@code long} or a {@code double}. */
public final class Scalars {
    private Scalars() {}

    public static long getInteger(Element element, long address) {
        long signed = switch (element.bytes) {
            case Byte.BYTES -> RawMemory.getByte(address);
            case Short.BYTES -> RawMemory.getShort(address);
            case Integer.BYTES -> RawMemory.getInt(address);
            default -> RawMemory.getLong(address);
        };
        return element.isUnsigned() ? signed & (-1L >>> (Long.SIZE - Byte.SIZE * element.bytes)) : signed;
    }

    public static void putInteger(Element element, long address, long value) {
        switch (element.bytes) {
            case Byte.BYTES -> RawMemory.putByte(address, (byte) value);
            case Short.BYTES -> RawMemory.putShort(address, (short) value);
            case Integer.BYTES -> RawMemory.putInt(address, (int) value);
            default -> RawMemory.putLong(address, value);
        }
    }

    static double getReal(Element element, long address) {
        return element == Element.FLOAT ? RawMemory.getFloat(address) : RawMemory.getDouble(address);
    }

    static void putReal(Element element, long address, double value) {
        if (element == Element.FLOAT) {
            RawMemory.putFloat(address, (float) value);
        } else {
            RawMemory.putDouble(address, value);
        }
    }
}
