package jmpi.internal.base.datatype;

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
import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.ElementwiseMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.NoncontiguousMemory;
import jmpi.internal.base.memory.RowsMemory;
import jmpi.internal.base.memory.SwappedMemory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link BufferDescriptor}s that need more than a wrapper: NIO buffers, segments, matrices and other types.
 */
public final class BufferViews {
    private BufferViews() {}

    public static BufferDescriptor of(Buffer buffer) {
        MemorySegment segment;
        try {
            segment = MemorySegment.ofBuffer(buffer);
        } catch (IllegalArgumentException e) {
            throw new MpiException(MpiException.Reason.BUFFER, "buffer wraps text, not an array; use toCharArray()", e);
        }
        return switch (buffer) {
            case ByteBuffer bytes -> of(segment, Datatype.BYTE, bytes.order());
            case CharBuffer chars -> of(segment, Datatype.of(Element.CHAR), chars.order());
            case ShortBuffer shorts -> of(segment, Datatype.of(Element.SHORT), shorts.order());
            case IntBuffer ints -> of(segment, Datatype.of(Element.INT), ints.order());
            case LongBuffer longs -> of(segment, Datatype.of(Element.LONG), longs.order());
            case FloatBuffer floats -> of(segment, Datatype.of(Element.FLOAT), floats.order());
            case DoubleBuffer doubles -> of(segment, Datatype.of(Element.DOUBLE), doubles.order());
        };
    }

    public static BufferDescriptor of(MemorySegment segment, Datatype type, ByteOrder order) {
        long bytes = segment.byteSize();
        boolean isNative = order.equals(ByteOrder.nativeOrder());
        if (!isNative && (type.element.isPair() || type.map.isMixed)) {
            throw new MpiException(MpiException.Reason.TYPE, "a buffer of " + type + " must be in native byte order");
        }
        Element stored = type.element.storage();
        if (isNative || stored.bytes == 1) {
            return filledWith(new BufferDescriptor(ContiguousMemory.of(segment), 0, bytes, Datatype.BYTE), type);
        }
        checkMultiple(bytes, type.isDerived ? Datatype.of(stored) : type);
        Memory swapped =
                new SwappedMemory(segment, MemoryLayouts.valueOf(stored).withOrder(order));
        return filledWith(new BufferDescriptor(swapped, 0, stored.countIn(bytes), Datatype.of(stored)), type);
    }

    public static BufferDescriptor filledWith(BufferDescriptor base, Datatype type) {
        if (!type.isDerived) {
            checkMultiple(base.bytes, type);
            checkStores(base, type);
            return new BufferDescriptor(base.memory, base.offset, type.element.countIn(base.bytes), type);
        }
        // A buffer too short for one item is refused by the check of that item's reach.
        long further = type.extent() > 0 ? Math.max(0, base.bytes - type.map.data.end()) / type.extent() : 0;
        return as(base, type, 0, base.bytes == 0 ? 0 : 1 + further);
    }

    static BufferDescriptor as(BufferDescriptor base, Datatype type, long originBytes, long count) {
        type.checkCommitted();
        checkStores(base, type);
        TypeMap.Span reach = type.reach(count);
        if (originBytes + reach.start() < 0 || originBytes + reach.end() > base.bytes) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    type + "[" + count + "] reaches outside its buffer: it needs the bytes from "
                            + (originBytes + reach.start()) + " to " + (originBytes + reach.end()) + ", but " + base
                            + " has " + base.bytes);
        }
        if (!type.map.isAlignedTo(base.element.storage().bytes, count)) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "the type " + type + " has byte offsets that fall inside the elements of " + base);
        }
        long origin = base.offset + originBytes;
        return type.map.isDense() || (count == 1 && type.map.shape.isOneRun())
                ? new BufferDescriptor(base.memory, origin + reach.start(), count, type)
                : new BufferDescriptor(type.map.view(base.memory, origin, count), 0, count, type);
    }

    private static void checkStores(BufferDescriptor base, Datatype type) {
        if (base.memory instanceof NoncontiguousMemory) {
            throw new MpiException(
                    MpiException.Reason.BUFFER, base + " has gaps; make the view from the buffer that it lies in");
        }
        Element stored = base.element.storage();
        if (stored != Element.BYTE && stored != type.element.storage()) {
            throw new MpiException(
                    MpiException.Reason.TYPE, base + " cannot be viewed as " + type + ", whose elements differ");
        }
    }

    private static void checkMultiple(long bytes, Datatype type) {
        if (bytes % type.size != 0) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the memory has " + bytes + " bytes, which is no multiple of " + type + "'s " + type.size);
        }
    }

    /** Returns a buffer's data as bytes that may be cut anywhere, and that in {@code external32} are big-endian. */
    public static BufferDescriptor asBytes(BufferDescriptor buffer, boolean isExternal32) {
        TypeSignature signature = buffer.type.map.signature;
        if (isExternal32 && signature.hasPadding()) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "external32 cannot hold the padding in " + buffer.type + "; describe the pair by Type.struct");
        }
        return new BufferDescriptor(
                new ElementwiseMemory(
                        buffer.memory,
                        buffer.offset,
                        signature,
                        isExternal32 && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)),
                0,
                buffer.bytes,
                Datatype.BYTE);
    }

    public static BufferDescriptor ofRows(Object[] rows) {
        BufferDescriptor first = ofRow(rows.length > 0 ? rows[0] : emptyRowOf(rows), 0);
        Memory[] memories = new Memory[rows.length];
        for (int i = 0; i < rows.length; i++) {
            BufferDescriptor row = ofRow(rows[i], i);
            if (row.element != first.element || row.bytes != first.bytes) {
                throw new MpiException(
                        row.element != first.element ? MpiException.Reason.TYPE : MpiException.Reason.COUNT,
                        "rows[" + i + "] is " + row + " but rows[0] is " + first);
            }
            memories[i] = row.memory;
        }
        return new BufferDescriptor(
                new RowsMemory(rows, memories, first.bytes), 0, first.count() * rows.length, first.type);
    }

    private static @Nullable Object emptyRowOf(Object[] rows) {
        Class<?> row = rows.getClass().componentType();
        return row.isArray() ? java.lang.reflect.Array.newInstance(row.componentType(), 0) : null;
    }

    private static BufferDescriptor ofRow(@Nullable Object row, int index) {
        return switch (row) {
            case byte[] array -> BufferDescriptor.of(array);
            case boolean[] array -> BufferDescriptor.of(array);
            case char[] array -> BufferDescriptor.of(array);
            case short[] array -> BufferDescriptor.of(array);
            case int[] array -> BufferDescriptor.of(array);
            case long[] array -> BufferDescriptor.of(array);
            case float[] array -> BufferDescriptor.of(array);
            case double[] array -> BufferDescriptor.of(array);
            case null, default ->
                throw new MpiException(MpiException.Reason.TYPE, "rows[" + index + "] is not a primitive array");
        };
    }
}
