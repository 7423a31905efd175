package jmpi.internal.reduce;

import jmpi.ffi.RawMemory;
import jmpi.internal.memory.Element;

/** MPI's predefined operations, one element at a time. {@link VectorLanes} has the bulk forms. */
public enum Predefined implements Operation {
    SUM,
    PROD,
    MIN,
    MAX,
    BAND,
    BOR,
    BXOR,
    LAND,
    LOR,
    LXOR,
    MINLOC,
    MAXLOC;

    @Override
    public boolean supports(Element element) {
        return switch (this) {
            case SUM, PROD, MIN, MAX -> !element.isPair() && element != Element.BOOLEAN;
            case BAND, BOR, BXOR, LAND, LOR, LXOR -> !element.isPair() && !element.isFloatingPoint();
            case MINLOC, MAXLOC -> element.isPair();
        };
    }

    @Override
    public void combine(Element element, long left, long right, int count) {
        for (int i = 0; i < count; i++) {
            long a = left + (long) i * element.bytes;
            long b = right + (long) i * element.bytes;
            if (element.isFloatingPoint()) {
                Scalars.putReal(element, a, apply(Scalars.getReal(element, a), Scalars.getReal(element, b)));
            } else if (!element.isPair()) {
                Scalars.putInteger(element, a, apply(Scalars.getInteger(element, a), Scalars.getInteger(element, b)));
            } else if (prefersSecondPair(element, a, b)) {
                RawMemory.copy(b, a, element.bytes);
            }
        }
    }

    // A float sum or product computed as a double and then rounded has the bits of the float operation.
    private double apply(double a, double b) {
        return switch (this) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new AssertionError(this);
        };
    }

    private long apply(long a, long b) {
        return switch (this) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            case LAND -> a != 0 && b != 0 ? 1 : 0;
            case LOR -> a != 0 || b != 0 ? 1 : 0;
            case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
            case MINLOC, MAXLOC -> throw new AssertionError(this);
        };
    }

    private boolean prefersSecondPair(Element pair, long a, long b) {
        Element value = pair.value();
        int order = value.isFloatingPoint()
                ? Double.compare(Scalars.getReal(value, b), Scalars.getReal(value, a))
                : Long.compare(Scalars.getInteger(value, b), Scalars.getInteger(value, a));
        if (order == 0) {
            int indexOffset = pair.bytes / 2;
            return RawMemory.getInt(b + indexOffset) < RawMemory.getInt(a + indexOffset);
        }
        return (order < 0) == (this == MINLOC);
    }
}
