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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.memory.ConcatenatedMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.ElementwiseMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.RowsMemory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.memory.SwappedMemory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link BufferDescriptor}s that need more than a wrapper: NIO buffers, segments, matrices and other types.
 */
public final class BufferViews {
    private static final int MAX_ARRAY_DEPTH = 255;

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
        // If the buffer is too short for even one item, the count is still 1, and as() throws.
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
        if (base.memory.hasGaps()) {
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

    /** Returns buffers end to end, as so many items of a type that has all their elements. */
    public static BufferDescriptor concat(List<BufferDescriptor> buffers, Datatype type) {
        Memory[] parts = new Memory[buffers.size()];
        long[] offsets = new long[parts.length];
        long[] ends = new long[parts.length];
        int used = 0;
        long bytes = 0;
        SharedHeap heap = null;
        for (BufferDescriptor buffer : buffers) {
            buffer.type.checkNotFreed();
            if (heap != null && buffer.memory.isForeignTo(heap)) {
                throw new MpiException(MpiException.Reason.BUFFER, "the parts were allocated by different ranks");
            }
            heap = heap == null ? buffer.memory.heap : heap;
            // A message of mixed types may be split in mid-element, which only contiguous memory or a byte view allows.
            BufferDescriptor part =
                    type.map.isMixed && !(buffer.memory instanceof ContiguousMemory) ? asBytes(buffer, false) : buffer;
            if (part.bytes > 0) {
                bytes += part.bytes;
                parts[used] = part.memory;
                offsets[used] = part.offset;
                ends[used++] = bytes;
            }
        }
        return new BufferDescriptor(
                new ConcatenatedMemory(
                        Arrays.copyOf(parts, used), Arrays.copyOf(offsets, used), Arrays.copyOf(ends, used)),
                0,
                bytes / type.size,
                type);
    }

    /** Returns the primitive arrays inside nested ones, in order. */
    public static BufferDescriptor ofRows(Object[] nested) {
        List<BufferDescriptor> rows = new ArrayList<>();
        addRows(nested, "rows", 0, rows);
        BufferDescriptor first = rows.isEmpty() ? ofRow(emptyRowOf(nested.getClass()), "rows", 0) : rows.getFirst();
        Memory[] memories = new Memory[rows.size()];
        boolean isRagged = false;
        for (int i = 0; i < memories.length; i++) {
            memories[i] = rows.get(i).memory;
            isRagged |= rows.get(i).bytes != first.bytes;
        }
        return isRagged
                ? concat(rows, first.type)
                : new BufferDescriptor(
                        new RowsMemory(nested, memories, first.bytes), 0, first.count() * memories.length, first.type);
    }

    private static void addRows(Object[] nested, String name, int depth, List<BufferDescriptor> rows) {
        if (depth > MAX_ARRAY_DEPTH) {
            throw new MpiException(
                    MpiException.Reason.TYPE, "rows holds itself, or is nested deeper than an array type can be");
        }
        for (int i = 0; i < nested.length; i++) {
            if (nested[i] instanceof Object[] inner) {
                addRows(inner, name + "[" + i + "]", depth + 1, rows);
                continue;
            }
            rows.add(ofRow(nested[i], name, i));
            if (rows.getLast().element != rows.getFirst().element) {
                throw new MpiException(
                        MpiException.Reason.TYPE,
                        name + "[" + i + "] is " + rows.getLast() + " but the first row is " + rows.getFirst());
            }
        }
    }

    private static @Nullable Object emptyRowOf(Class<?> type) {
        if (type.isPrimitive()) {
            return java.lang.reflect.Array.newInstance(type, 0);
        }
        return type.isArray() ? emptyRowOf(type.componentType()) : null;
    }

    /** Wraps a primitive array. For anything else it throws, and the message names {@code name[index]}. */
    public static BufferDescriptor ofRow(@Nullable Object row, String name, int index) {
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
                throw new MpiException(MpiException.Reason.TYPE, name + "[" + index + "] is not a primitive array");
        };
    }
}
