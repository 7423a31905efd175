package jmpi.grid;

import java.math.BigInteger;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Op;

/**
 * Sums doubles without rounding, so that their order does not matter. It counts multiples of the least double, in
 * digits of 32 bits that each have a {@code long} for their carries. It takes fewer than 2^31 numbers.
 */
final class ExactSum {
    private static final int FRACTION_BITS = 52;
    private static final int SPECIAL_EXPONENT = 0x7FF;
    private static final int LEAST_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;
    private static final long DIGIT_MASK = 0xFFFF_FFFFL;
    private static final int DIGITS = 68;

    /** The indices of three counters that follow the digits: of NaNs, of infinities, and of minus infinities. */
    private static final int NANS = DIGITS;

    private static final int ABOVE = DIGITS + 1;
    private static final int BELOW = DIGITS + 2;

    /** How many of the sum's top bits are kept for rounding. They fit a {@code long}, and exceed a double's 53. */
    private static final int KEPT_BITS = 62;

    private final long[] digits = new long[DIGITS + 3];

    void add(double value) {
        long bits = Double.doubleToRawLongBits(value);
        int exponent = (int) (bits >>> FRACTION_BITS) & SPECIAL_EXPONENT;
        if (exponent == SPECIAL_EXPONENT) {
            digits[Double.isNaN(value) ? NANS : value > 0 ? ABOVE : BELOW]++;
            return;
        }
        long significand = (bits & ((1L << FRACTION_BITS) - 1)) | (exponent == 0 ? 0 : 1L << FRACTION_BITS);
        int place = Math.max(0, exponent - 1);
        int digit = place / Integer.SIZE;
        int shift = place % Integer.SIZE;
        long upper = significand >>> (Integer.SIZE - shift);
        long sign = bits >> (Long.SIZE - 1) | 1;
        digits[digit] += sign * ((significand << shift) & DIGIT_MASK);
        digits[digit + 1] += sign * (upper & DIGIT_MASK);
        digits[digit + 2] += sign * (upper >>> Integer.SIZE);
    }

    /** Collectively returns the nearest double to the sum of all ranks' numbers. Do not use this object afterwards. */
    double total(Comm comm) {
        for (int digit = 0; digit < DIGITS - 1; digit++) {
            digits[digit + 1] += digits[digit] >> Integer.SIZE;
            digits[digit] &= DIGIT_MASK;
        }
        comm.allReduce(Buf.of(digits), Op.SUM);
        if (digits[NANS] + digits[ABOVE] + digits[BELOW] > 0) {
            boolean isNan = digits[NANS] > 0 || (digits[ABOVE] > 0 && digits[BELOW] > 0);
            return isNan ? Double.NaN : digits[ABOVE] > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        BigInteger sum = BigInteger.ZERO;
        for (int digit = DIGITS - 1; digit >= 0; digit--) {
            sum = sum.shiftLeft(Integer.SIZE).add(BigInteger.valueOf(digits[digit]));
        }
        BigInteger magnitude = sum.abs();
        int dropped = Math.max(0, magnitude.bitLength() - KEPT_BITS);
        // The lowest bit stands for all that is dropped, so that the one rounding sees a tie only if there is one.
        long kept = magnitude.shiftRight(dropped).longValue()
                | (dropped > 0 && magnitude.getLowestSetBit() < dropped ? 1 : 0);
        return sum.signum() * Math.scalb((double) kept, dropped + LEAST_EXPONENT);
    }
}
