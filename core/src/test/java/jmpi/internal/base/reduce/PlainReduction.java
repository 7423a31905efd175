package jmpi.internal.base.reduce;

import jmpi.internal.base.memory.Element;

/** The predefined operations in plain Java, on the bits of one value. */
final class PlainReduction {
    private PlainReduction() {}

    static long apply(Predefined operation, Element element, long a, long b) {

        if (element.isUnsigned() && (operation == Predefined.MIN || operation == Predefined.MAX)) {
            // Extending the sign keeps the unsigned order.
            return (Long.compareUnsigned(a, b) < 0) == (operation == Predefined.MIN) ? a : b;
        }
        return switch (element) {
            case FLOAT ->
                Float.floatToIntBits(ofFloats(operation, Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
            case DOUBLE ->
                Double.doubleToLongBits(ofDoubles(operation, Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
            default -> normalise(element.value(), ofIntegers(operation, a, b));
        };
    }

    /** Cuts bits down to the type, and makes all NaNs one. */
    static long normalise(Element element, long bits) {
        return switch (element) {
            case BOOLEAN, BYTE -> (byte) bits;
            case CHAR -> (char) bits;
            case SHORT -> (short) bits;
            case INT -> (int) bits;
            case FLOAT -> Float.floatToIntBits(Float.intBitsToFloat((int) bits));
            case DOUBLE -> Double.doubleToLongBits(Double.longBitsToDouble(bits));
            default -> bits;
        };
    }

    static double real(Element element, long bits) {
        return element == Element.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    static long bitsOf(Element element, double real) {
        return element == Element.FLOAT ? Float.floatToIntBits((float) real) : Double.doubleToLongBits(real);
    }

    static int compare(Element element, long a, long b) {
        return switch (element) {
            case FLOAT -> Float.compare(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b));
            case DOUBLE -> Double.compare(Double.longBitsToDouble(a), Double.longBitsToDouble(b));
            default -> Long.compare(a, b);
        };
    }

    private static float ofFloats(Predefined operation, float a, float b) {
        return switch (operation) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new AssertionError(operation);
        };
    }

    private static double ofDoubles(Predefined operation, double a, double b) {
        return switch (operation) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new AssertionError(operation);
        };
    }

    private static long ofIntegers(Predefined operation, long a, long b) {
        return switch (operation) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            case LAND -> truth(a) & truth(b);
            case LOR -> truth(a) | truth(b);
            case LXOR -> truth(a) ^ truth(b);
            default -> throw new AssertionError(operation);
        };
    }

    private static long truth(long value) {
        return value == 0 ? 0 : 1;
    }
}
