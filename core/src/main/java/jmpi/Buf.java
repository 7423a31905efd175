package jmpi;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.BufferViews;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * A typed view of memory that is sent or received. It copies nothing, never changes what it views, and can be reused
 * for any number of calls.
 *
 * <p>Every kind works in every call, and ranks need not use the same kind.
 */
public sealed class Buf permits SharedBuf, RegisteredBuf {
    final Memory memory;
    final long offset;
    final long bytes;
    final Type type;

    private final long count;

    /** The same, as the calls that are not short take it. Races are harmless: its fields are final. */
    private @Nullable BufferDescriptor descriptor;

    Buf(BufferDescriptor descriptor) {
        this(descriptor.memory, descriptor.offset, descriptor.count(), Type.handleOf(descriptor.type));
        this.descriptor = descriptor;
    }

    private Buf(Memory memory, long offset, long count, Type type) {
        this.memory = memory;
        this.offset = offset;
        this.bytes = count * type.datatype.size;
        this.type = type;
        this.count = count;
    }

    final BufferDescriptor descriptor() {
        BufferDescriptor known = descriptor;
        if (known == null) {
            known = new BufferDescriptor(memory, offset, count, type.datatype);
            descriptor = known;
        }
        return known;
    }

    static @Nullable BufferDescriptor descriptorOf(@Nullable Buf buffer) {
        return buffer == null ? null : buffer.descriptor();
    }

    static List<BufferDescriptor> descriptorsOf(List<Buf> buffers) {
        return buffers.stream()
                .map(buffer -> requireNonNull(buffer, "a buffer in the list").descriptor())
                .toList();
    }
    /** Views an array. */
    public static Buf of(byte[] array) {
        return new Buf(ContiguousMemory.ofArray(array, (long) array.length * Byte.BYTES), 0, array.length, Type.BYTE);
    }

    /** Views an array. */
    public static Buf of(boolean[] array) {
        return new Buf(BufferDescriptor.of(array));
    }

    /** Views an array. */
    public static Buf of(char[] array) {
        return new Buf(
                ContiguousMemory.ofArray(array, (long) array.length * Character.BYTES), 0, array.length, Type.CHAR);
    }

    /** Views an array. */
    public static Buf of(short[] array) {
        return new Buf(ContiguousMemory.ofArray(array, (long) array.length * Short.BYTES), 0, array.length, Type.SHORT);
    }

    /** Views an array. */
    public static Buf of(int[] array) {
        return new Buf(ContiguousMemory.ofArray(array, (long) array.length * Integer.BYTES), 0, array.length, Type.INT);
    }

    /** Views an array. */
    public static Buf of(long[] array) {
        return new Buf(ContiguousMemory.ofArray(array, (long) array.length * Long.BYTES), 0, array.length, Type.LONG);
    }

    /** Views an array. */
    public static Buf of(float[] array) {
        return new Buf(ContiguousMemory.ofArray(array, (long) array.length * Float.BYTES), 0, array.length, Type.FLOAT);
    }

    /** Views an array. */
    public static Buf of(double[] array) {
        return new Buf(
                ContiguousMemory.ofArray(array, (long) array.length * Double.BYTES), 0, array.length, Type.DOUBLE);
    }

    /**
     * Views a NIO buffer from its present position to its present limit, neither of which jmpi ever moves. Elements
     * have the values that the buffer's own {@code get} gives, in either byte order; native order is faster.
     */
    public static Buf of(Buffer buffer) {
        return new Buf(BufferViews.of(buffer));
    }

    /** Views the bytes from position to limit as items of {@code type}, in the buffer's present byte order. */
    public static Buf of(ByteBuffer buffer, Type type) {
        return new Buf(BufferViews.of(MemorySegment.ofBuffer(buffer), type.datatype, buffer.order()));
    }

    /** Views a segment as items of {@code type}, in native byte order. */
    public static Buf of(MemorySegment segment, Type type) {
        return new Buf(BufferViews.of(segment, type.datatype, ByteOrder.nativeOrder()));
    }

    /**
     * Views the present rows of nested arrays, such as a {@code double[][]} or a {@code float[][][]}, as if they lay
     * end to end.
     *
     * @param rows arrays of any depth, whose innermost ones are of one primitive type and may differ in length
     */
    public static Buf ofRows(Object[] rows) {
        return new Buf(BufferViews.ofRows(rows));
    }

    /**
     * Views buffers that do not overlap as if they lay end to end, with no copy. If their elements are all alike, the
     * result is a buffer of those. Otherwise it is one item of a struct, which can be sent but not reduced.
     */
    public static Buf concat(Buf... parts) {
        return concat(List.of(parts));
    }

    /** As {@link #concat(Buf...)}. */
    public static Buf concat(List<? extends Buf> parts) {
        if (parts.isEmpty()) {
            throw new MpiException(MpiException.Reason.COUNT, "parts is empty, and so has no type");
        }
        if (parts.size() == 1 && !parts.getFirst().type().datatype.isDerived) {
            return parts.getFirst();
        }
        List<BufferDescriptor> descriptors = new ArrayList<>(parts.size());
        Buf first = parts.stream()
                .<Buf>map(part -> part)
                .filter(part -> part.bytes > 0)
                .findFirst()
                .orElse(parts.getFirst());
        Element element = first.type.datatype.element;
        boolean isAlike = true;
        for (Buf part : parts) {
            descriptors.add(part.descriptor());
            isAlike &= part.bytes == 0 || (part.type.datatype.element == element && !part.type.datatype.map.isMixed);
        }
        return new Buf(BufferViews.concat(descriptors, (isAlike ? Type.of(element) : structOf(parts)).datatype));
    }

    private static Type structOf(List<? extends Buf> parts) {
        long[] counts = parts.stream().mapToLong(Buf::count).toArray();
        long[] offsets = new long[counts.length];
        for (int i = 1; i < offsets.length; i++) {
            offsets[i] =
                    offsets[i - 1] + counts[i - 1] * parts.get(i - 1).type().extent();
        }
        return Type.struct(counts, offsets, parts.stream().map(Buf::type).toArray(Type[]::new))
                .commit();
    }

    /** Returns the type of the items. */
    public final Type type() {
        return type;
    }

    /** Returns the number of items. */
    public final long count() {
        return count;
    }

    /** {@code MPI_Pack_size}: returns how many bytes of data the items have, which is also their packed size. */
    public final long byteSize() {
        return bytes;
    }

    /**
     * Views this buffer as all the items of another type that fit it. The type's elements must be stored as this
     * buffer's are, as {@link Type#DOUBLE_COMPLEX} is in doubles, unless this is a buffer of bytes.
     */
    public final Buf as(Type other) {
        return new Buf(BufferViews.filledWith(descriptor(), other.datatype));
    }

    /**
     * As {@link #as(Type)}, for {@code count} items. All their data must lie inside this buffer.
     *
     * @param from the index in this buffer of the first item's origin
     */
    public final Buf as(Type other, long from, long count) {
        if (other == type
                && !other.datatype.isDerived
                && (from | count | (this.count - from - count)) >= 0
                && from <= this.count) {
            return slice(from, count);
        }
        return new Buf(descriptor().as(other.datatype, from, count));
    }

    /** Returns a view of {@code count} items, starting at item {@code from}. */
    public final Buf slice(long from, long count) {
        if ((from | count | (this.count - from - count)) < 0 || from > this.count) {
            return new Buf(descriptor().slice(from, count));
        }
        return new Buf(memory, offset + from * type.datatype.size, count, type);
    }

    /** Copies the elements to a buffer of the same size that does not overlap this one. Any thread may call it. */
    public final void copyTo(Buf target) {
        descriptor().copyTo(target.descriptor());
    }

    /**
     * {@code MPI_Pack}: copies the data, without gaps, into a buffer of bytes. Several buffers packed so can travel as
     * one message.
     *
     * @return the position after the data
     */
    public final long pack(Buf packed, long position) {
        return descriptor().pack(packed.descriptor(), position);
    }

    /**
     * {@code MPI_Unpack}: the reverse of {@link #pack}: fills this buffer from {@code position} on, and returns the
     * position after it.
     */
    public final long unpack(Buf packed, long position) {
        return descriptor().unpack(packed.descriptor(), position);
    }

    /**
     * {@code MPI_Pack_external}: as {@link #pack}, in the portable form {@code external32}, which is big-endian and no
     * longer.
     */
    public final long packExternal(Buf packed, long position) {
        return BufferViews.asBytes(descriptor(), true).pack(packed.descriptor(), position);
    }

    /** {@code MPI_Unpack_external}: the reverse of {@link #packExternal}. */
    public final long unpackExternal(Buf packed, long position) {
        return BufferViews.asBytes(descriptor(), true).unpack(packed.descriptor(), position);
    }

    @Override
    public final String toString() {
        return descriptor().toString();
    }
}
