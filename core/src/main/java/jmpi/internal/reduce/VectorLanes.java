package jmpi.internal.reduce;

import java.lang.foreign.MemorySegment;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;

/**
 * Two arrays of one type and the loops that combine them. The JIT vectorises loops over arrays at the same index, but
 * not loops over segments, and the Vector API would print a warning at start-up.
 */
abstract class VectorLanes {
    /**
     * The JIT leaves a loop scalar for good if it was short while being profiled, so short runs are padded with stale
     * lanes whose results nobody reads.
     */
    private static final int MIN_TRIPS = 256;

    final FlatMemory leftMemory;
    final FlatMemory rightMemory;

    private VectorLanes(MemorySegment left, MemorySegment right) {
        leftMemory = FlatMemory.of(left);
        rightMemory = FlatMemory.of(right);
    }

    static boolean covers(Predefined operation, Element element) {
        boolean arithmetic = operation.compareTo(Predefined.MAX) <= 0;
        boolean bitwise = !arithmetic && operation.compareTo(Predefined.BXOR) <= 0;
        if (element == Element.INT || element == Element.LONG) {
            return arithmetic || bitwise;
        }
        return element == Element.BYTE ? bitwise : element.isFloatingPoint();
    }

    static VectorLanes create(Element element, int bytes) {
        int count = bytes / element.bytes;
        return switch (element) {
            case BYTE -> new Bytes(new byte[count], new byte[count]);
            case INT -> new Ints(new int[count], new int[count]);
            case LONG -> new Longs(new long[count], new long[count]);
            case FLOAT -> new Floats(new float[count], new float[count]);
            case DOUBLE -> new Doubles(new double[count], new double[count]);
            default -> throw new AssertionError(element);
        };
    }

    /** Combines the first {@code count} right lanes into the left ones. */
    final void combine(Predefined operation, int count) {
        loop(operation, Math.max(count, MIN_TRIPS));
    }

    abstract void loop(Predefined operation, int count);

    private static final class Bytes extends VectorLanes {
        private final byte[] a;
        private final byte[] b;

        Bytes(byte[] a, byte[] b) {
            super(MemorySegment.ofArray(a), MemorySegment.ofArray(b));
            this.a = a;
            this.b = b;
        }

        @Override
        void loop(Predefined operation, int count) {
            switch (operation) {
                case BAND -> {
                    for (int i = 0; i < count; i++) {
                        a[i] &= b[i];
                    }
                }
                case BOR -> {
                    for (int i = 0; i < count; i++) {
                        a[i] |= b[i];
                    }
                }
                case BXOR -> {
                    for (int i = 0; i < count; i++) {
                        a[i] ^= b[i];
                    }
                }
                default -> throw new AssertionError(operation);
            }
        }
    }

    private static final class Ints extends VectorLanes {
        private final int[] a;
        private final int[] b;

        Ints(int[] a, int[] b) {
            super(MemorySegment.ofArray(a), MemorySegment.ofArray(b));
            this.a = a;
            this.b = b;
        }

        @Override
        void loop(Predefined operation, int count) {
            switch (operation) {
                case SUM -> {
                    for (int i = 0; i < count; i++) {
                        a[i] += b[i];
                    }
                }
                case PROD -> {
                    for (int i = 0; i < count; i++) {
                        a[i] *= b[i];
                    }
                }
                case MIN -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.min(a[i], b[i]);
                    }
                }
                case MAX -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.max(a[i], b[i]);
                    }
                }
                case BAND -> {
                    for (int i = 0; i < count; i++) {
                        a[i] &= b[i];
                    }
                }
                case BOR -> {
                    for (int i = 0; i < count; i++) {
                        a[i] |= b[i];
                    }
                }
                case BXOR -> {
                    for (int i = 0; i < count; i++) {
                        a[i] ^= b[i];
                    }
                }
                default -> throw new AssertionError(operation);
            }
        }
    }

    private static final class Longs extends VectorLanes {
        private final long[] a;
        private final long[] b;

        Longs(long[] a, long[] b) {
            super(MemorySegment.ofArray(a), MemorySegment.ofArray(b));
            this.a = a;
            this.b = b;
        }

        @Override
        void loop(Predefined operation, int count) {
            switch (operation) {
                case SUM -> {
                    for (int i = 0; i < count; i++) {
                        a[i] += b[i];
                    }
                }
                case PROD -> {
                    for (int i = 0; i < count; i++) {
                        a[i] *= b[i];
                    }
                }
                case MIN -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.min(a[i], b[i]);
                    }
                }
                case MAX -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.max(a[i], b[i]);
                    }
                }
                case BAND -> {
                    for (int i = 0; i < count; i++) {
                        a[i] &= b[i];
                    }
                }
                case BOR -> {
                    for (int i = 0; i < count; i++) {
                        a[i] |= b[i];
                    }
                }
                case BXOR -> {
                    for (int i = 0; i < count; i++) {
                        a[i] ^= b[i];
                    }
                }
                default -> throw new AssertionError(operation);
            }
        }
    }

    private static final class Floats extends VectorLanes {
        private final float[] a;
        private final float[] b;

        Floats(float[] a, float[] b) {
            super(MemorySegment.ofArray(a), MemorySegment.ofArray(b));
            this.a = a;
            this.b = b;
        }

        @Override
        void loop(Predefined operation, int count) {
            switch (operation) {
                case SUM -> {
                    for (int i = 0; i < count; i++) {
                        a[i] += b[i];
                    }
                }
                case PROD -> {
                    for (int i = 0; i < count; i++) {
                        a[i] *= b[i];
                    }
                }
                case MIN -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.min(a[i], b[i]);
                    }
                }
                case MAX -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.max(a[i], b[i]);
                    }
                }
                default -> throw new AssertionError(operation);
            }
        }
    }

    private static final class Doubles extends VectorLanes {
        private final double[] a;
        private final double[] b;

        Doubles(double[] a, double[] b) {
            super(MemorySegment.ofArray(a), MemorySegment.ofArray(b));
            this.a = a;
            this.b = b;
        }

        @Override
        void loop(Predefined operation, int count) {
            switch (operation) {
                case SUM -> {
                    for (int i = 0; i < count; i++) {
                        a[i] += b[i];
                    }
                }
                case PROD -> {
                    for (int i = 0; i < count; i++) {
                        a[i] *= b[i];
                    }
                }
                case MIN -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.min(a[i], b[i]);
                    }
                }
                case MAX -> {
                    for (int i = 0; i < count; i++) {
                        a[i] = Math.max(a[i], b[i]);
                    }
                }
                default -> throw new AssertionError(operation);
            }
        }
    }
}
