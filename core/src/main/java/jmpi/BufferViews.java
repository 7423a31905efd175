package jmpi;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.RowsMemory;
import jmpi.internal.memory.SwappedMemory;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Buf}s that need more than a wrapper: NIO buffers, segments and matrices. */
final class BufferViews {
    private BufferViews() {}

    static Buf of(Buffer buffer) {
        MemorySegment segment;
        try {
            segment = MemorySegment.ofBuffer(buffer);
        } catch (IllegalArgumentException e) {
            throw new MpiException(MpiException.Reason.BUFFER, "buffer wraps text, not an array; use toCharArray()", e);
        }
        return switch (buffer) {
            case ByteBuffer bytes -> of(segment, Type.BYTE, bytes.order());
            case CharBuffer chars -> of(segment, Type.CHAR, chars.order());
            case ShortBuffer shorts -> of(segment, Type.SHORT, shorts.order());
            case IntBuffer ints -> of(segment, Type.INT, ints.order());
            case LongBuffer longs -> of(segment, Type.LONG, longs.order());
            case FloatBuffer floats -> of(segment, Type.FLOAT, floats.order());
            case DoubleBuffer doubles -> of(segment, Type.DOUBLE, doubles.order());
        };
    }

    static Buf of(MemorySegment segment, Type type, ByteOrder order) {
        long bytes = segment.byteSize();
        if (bytes % type.byteSize() != 0) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the memory has " + bytes + " bytes, which is no multiple of " + type + "'s " + type.byteSize());
        }
        if (type.byteSize() == 1 || order.equals(ByteOrder.nativeOrder())) {
            return new Buf(FlatMemory.of(segment), 0, bytes, type.element);
        }
        if (type.element.isPair()) {
            throw new MpiException(MpiException.Reason.TYPE, "a buffer of " + type + " must be in native byte order");
        }
        return new Buf(new SwappedMemory(segment, type.value.withOrder(order)), 0, bytes, type.element);
    }

    static Buf ofRows(Object[] rows) {
        Buf first = ofRow(rows.length > 0 ? rows[0] : emptyRowOf(rows), 0);
        Memory[] memories = new Memory[rows.length];
        for (int i = 0; i < rows.length; i++) {
            Buf row = ofRow(rows[i], i);
            if (row.element != first.element || row.bytes != first.bytes) {
                throw new MpiException(
                        row.element != first.element ? MpiException.Reason.TYPE : MpiException.Reason.COUNT,
                        "rows[" + i + "] is " + row + " but rows[0] is " + first);
            }
            memories[i] = row.memory;
        }
        return new Buf(new RowsMemory(rows, memories, first.bytes), 0, first.bytes * rows.length, first.element);
    }

    private static @Nullable Object emptyRowOf(Object[] rows) {
        Class<?> row = rows.getClass().componentType();
        return row.isArray() ? java.lang.reflect.Array.newInstance(row.componentType(), 0) : null;
    }

    private static Buf ofRow(@Nullable Object row, int index) {
        return switch (row) {
            case byte[] array -> Buf.of(array);
            case boolean[] array -> Buf.of(array);
            case char[] array -> Buf.of(array);
            case short[] array -> Buf.of(array);
            case int[] array -> Buf.of(array);
            case long[] array -> Buf.of(array);
            case float[] array -> Buf.of(array);
            case double[] array -> Buf.of(array);
            case null, default ->
                throw new MpiException(MpiException.Reason.TYPE, "rows[" + index + "] is not a primitive array");
        };
    }
}
