package jmpi.internal.base.reduce;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Element;

/** MPI's predefined operations, one element at a time. {@link Kernel} has the bulk forms. */
public enum Predefined implements ElementOperation {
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
    MAXLOC,
    REPLACE,
    NO_OP,
    /** Combines as {@link #SUM} does. Whoever knows how many operands there were divides. */
    AVG;

    private static final Predefined[] ALL = values();

    /** The ordinal, which the interpreter reads without a call. */
    public final int number = ordinal();

    public static Predefined ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    @Override
    public boolean supports(Element element) {
        return switch (this) {
            case SUM, PROD -> !element.isPair() && element != Element.BOOLEAN;
            case MIN, MAX -> SUM.supports(element) && !element.isComplex();
            case BAND, BOR, BXOR, LAND, LOR, LXOR -> !element.isPair() && !AVG.supports(element);
            case AVG ->
                !element.isPair() && (element.isHalf() || element.value().isFloatingPoint());
            case MINLOC, MAXLOC -> element.isPair();
            case REPLACE, NO_OP -> true;
        };
    }

    public boolean isOneSidedOnly() {
        return this == REPLACE || this == NO_OP;
    }

    @Override
    public void combine(Element element, long left, long right, int count) {
        if (isOneSidedOnly()) {
            RawMemory.copy(right, left, this == REPLACE ? (long) count * element.bytes : 0);
            return;
        }
        for (int i = 0; i < count; i++) {
            long a = left + (long) i * element.bytes;
            long b = right + (long) i * element.bytes;
            if (element.isFloatingPoint()) {
                Scalars.putReal(element, a, apply(Scalars.getReal(element, a), Scalars.getReal(element, b)));
            } else if (element.isComplex()) {
                combineComplex(element.value(), a, b);
            } else if (!element.isPair()) {
                // With their top bits flipped, unsigned numbers compare as signed ones do.
                long flip = element == Element.UNSIGNED_LONG && (this == MIN || this == MAX) ? Long.MIN_VALUE : 0;
                long result = apply(Scalars.getInteger(element, a) ^ flip, Scalars.getInteger(element, b) ^ flip);
                Scalars.putInteger(element, a, result ^ flip);
            } else if (prefersSecondPair(element, a, b)) {
                RawMemory.copy(b, a, element.bytes);
            }
        }
    }

    /** Combines two numbers of a signed primitive type, each given as its bits. */
    public long combine(Element element, long left, long right) {
        if (element == Element.DOUBLE) {
            double a = Double.longBitsToDouble(left);
            double b = Double.longBitsToDouble(right);
            return Double.doubleToRawLongBits(this == SUM ? a + b : apply(a, b));
        }
        return element == Element.FLOAT
                ? Float.floatToRawIntBits(
                        (float) apply(Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right)))
                : apply(left, right);
    }

    /** Returns a primitive type on which this operation gives the same bits, if there is one, else {@code element}. */
    Element equivalentPrimitive(Element element) {
        boolean isAlike = element.isUnsigned() ? this != MIN && this != MAX : this == SUM;
        return isAlike && !element.isHalf() ? element.storage() : element;
    }

    // A float sum or product computed as a double and then rounded has the bits of the float operation.
    double apply(double a, double b) {
        return switch (this) {
            case SUM, AVG -> a + b;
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
            default -> throw new AssertionError(this);
        };
    }

    private void combineComplex(Element part, long a, long b) {
        double aReal = Scalars.getReal(part, a);
        double aImaginary = Scalars.getReal(part, a + part.bytes);
        double bReal = Scalars.getReal(part, b);
        double bImaginary = Scalars.getReal(part, b + part.bytes);
        Scalars.putReal(part, a, this != PROD ? aReal + bReal : aReal * bReal - aImaginary * bImaginary);
        Scalars.putReal(
                part, a + part.bytes, this != PROD ? aImaginary + bImaginary : aReal * bImaginary + aImaginary * bReal);
    }

    private boolean prefersSecondPair(Element pair, long a, long b) {
        int order = compare(pair.value(), b, a);
        int half = pair.bytes / 2;
        return order == 0 ? compare(pair.index(), b + half, a + half) < 0 : (order < 0) == (this == MINLOC);
    }

    private static int compare(Element element, long a, long b) {
        // Adding 0.0 turns -0.0 into 0.0, which it equals.
        return element.isFloatingPoint()
                ? Double.compare(Scalars.getReal(element, a) + 0.0, Scalars.getReal(element, b) + 0.0)
                : Long.compare(Scalars.getInteger(element, a), Scalars.getInteger(element, b));
    }
}
