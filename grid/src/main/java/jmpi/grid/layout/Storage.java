package jmpi.grid.layout;

import java.lang.foreign.MemorySegment;
import jmpi.Buf;
import jmpi.Type;

/** A type of primitive array, with the loops that depend on that type. */
public enum Storage {
    DOUBLE(Type.DOUBLE) {
        @Override
        void copyStrided(Object source, int from, int fromStride, Object target, int to, int toStride, int count) {
            double[] in = (double[]) source;
            double[] out = (double[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i * toStride] = in[from + i * fromStride];
            }
        }

        @Override
        void add(Object source, int from, Object target, int to, int count) {
            double[] in = (double[]) source;
            double[] out = (double[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i] += in[from + i];
            }
        }
    },
    FLOAT(Type.FLOAT) {
        @Override
        void copyStrided(Object source, int from, int fromStride, Object target, int to, int toStride, int count) {
            float[] in = (float[]) source;
            float[] out = (float[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i * toStride] = in[from + i * fromStride];
            }
        }

        @Override
        void add(Object source, int from, Object target, int to, int count) {
            float[] in = (float[]) source;
            float[] out = (float[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i] += in[from + i];
            }
        }
    },
    LONG(Type.LONG) {
        @Override
        void copyStrided(Object source, int from, int fromStride, Object target, int to, int toStride, int count) {
            long[] in = (long[]) source;
            long[] out = (long[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i * toStride] = in[from + i * fromStride];
            }
        }

        @Override
        void add(Object source, int from, Object target, int to, int count) {
            long[] in = (long[]) source;
            long[] out = (long[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i] += in[from + i];
            }
        }
    },
    INT(Type.INT) {
        @Override
        void copyStrided(Object source, int from, int fromStride, Object target, int to, int toStride, int count) {
            int[] in = (int[]) source;
            int[] out = (int[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i * toStride] = in[from + i * fromStride];
            }
        }

        @Override
        void add(Object source, int from, Object target, int to, int count) {
            int[] in = (int[]) source;
            int[] out = (int[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i] += in[from + i];
            }
        }
    },
    BYTE(Type.BYTE) {
        @Override
        void copyStrided(Object source, int from, int fromStride, Object target, int to, int toStride, int count) {
            byte[] in = (byte[]) source;
            byte[] out = (byte[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i * toStride] = in[from + i * fromStride];
            }
        }

        @Override
        void add(Object source, int from, Object target, int to, int count) {
            byte[] in = (byte[]) source;
            byte[] out = (byte[]) target;
            for (int i = 0; i < count; i++) {
                out[to + i] += in[from + i];
            }
        }
    };

    @SuppressWarnings("ImmutableEnumChecker")
    public final Type type;

    Storage(Type type) {
        this.type = type;
    }

    public Object newArray(int length) {
        return switch (this) {
            case DOUBLE -> new double[length];
            case FLOAT -> new float[length];
            case LONG -> new long[length];
            case INT -> new int[length];
            case BYTE -> new byte[length];
        };
    }

    public Buf bufferOf(Object array) {
        return switch (this) {
            case DOUBLE -> Buf.of((double[]) array);
            case FLOAT -> Buf.of((float[]) array);
            case LONG -> Buf.of((long[]) array);
            case INT -> Buf.of((int[]) array);
            case BYTE -> Buf.of((byte[]) array);
        };
    }

    public MemorySegment segmentOf(Object array) {
        return switch (this) {
            case DOUBLE -> MemorySegment.ofArray((double[]) array);
            case FLOAT -> MemorySegment.ofArray((float[]) array);
            case LONG -> MemorySegment.ofArray((long[]) array);
            case INT -> MemorySegment.ofArray((int[]) array);
            case BYTE -> MemorySegment.ofArray((byte[]) array);
        };
    }

    public double realAt(Object array, int position) {
        return switch (this) {
            case DOUBLE -> ((double[]) array)[position];
            case FLOAT -> ((float[]) array)[position];
            default -> (double) integerAt(array, position);
        };
    }

    public long integerAt(Object array, int position) {
        return switch (this) {
            case LONG -> ((long[]) array)[position];
            case INT -> ((int[]) array)[position];
            case BYTE -> ((byte[]) array)[position];
            default -> throw new AssertionError(this);
        };
    }

    abstract void copyStrided(Object source, int from, int fromStride, Object target, int to, int toStride, int count);

    abstract void add(Object source, int from, Object target, int to, int count);
}
