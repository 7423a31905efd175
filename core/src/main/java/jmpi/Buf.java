package jmpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jmpi.internal.memory.BooleanMemory;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;

/**
 * A typed view of memory that is sent or received. It copies nothing, never changes what it views, and can be reused
 * for any number of calls.
 *
 * <p>Every kind works in every call, and ranks need not use the same kind. {@link Mpi#allocate} gives the fastest.
 */
public sealed class Buf permits SharedBuf, RegisteredBuf {
    /** The longest array that every JVM allows. */
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    final Memory memory;
    final long offset;
    /** The length of the data, packed. */
    final long bytes;

    final Element element;
    final Type type;
    private final long count;

    Buf(Memory memory, long offset, long count, Type type) {
        this.memory = memory;
        this.offset = offset;
        this.bytes = count * type.size;
        this.element = type.element;
        this.type = type;
        this.count = count;
    }

    Buf(Buf same) {
        this(same.memory, same.offset, same.count, same.type);
    }

    /** Views an array. */
    public static Buf of(byte[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.BYTE);
    }

    /** Views an array. */
    public static Buf of(boolean[] array) {
        return new Buf(new BooleanMemory(array), 0, array.length, Type.BOOLEAN);
    }

    /** Views an array. */
    public static Buf of(char[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.CHAR);
    }

    /** Views an array. */
    public static Buf of(short[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.SHORT);
    }

    /** Views an array. */
    public static Buf of(int[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.INT);
    }

    /** Views an array. */
    public static Buf of(long[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.LONG);
    }

    /** Views an array. */
    public static Buf of(float[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.FLOAT);
    }

    /** Views an array. */
    public static Buf of(double[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.DOUBLE);
    }

    /**
     * Views a NIO buffer from its present position to its present limit, neither of which jmpi ever moves. Elements
     * have the values that the buffer's own {@code get} gives, in either byte order; native order is faster.
     */
    public static Buf of(Buffer buffer) {
        return BufferViews.of(buffer);
    }

    /** Views the bytes from position to limit as items of {@code type}, in the buffer's present byte order. */
    public static Buf of(ByteBuffer buffer, Type type) {
        return BufferViews.of(MemorySegment.ofBuffer(buffer), type, buffer.order());
    }

    /** Views a segment as items of {@code type}, in native byte order. */
    public static Buf of(MemorySegment segment, Type type) {
        return BufferViews.of(segment, type, ByteOrder.nativeOrder());
    }

    /**
     * Views the present rows of a matrix, such as a {@code double[][]}, as if they lay end to end.
     *
     * @param rows primitive arrays of one type and length
     */
    public static Buf ofRows(Object[] rows) {
        return BufferViews.ofRows(rows);
    }

    /** Returns room on the Java heap for so many bytes of elements. */
    static Buf temporary(Element element, long bytes) {
        long most = (long) MAX_ARRAY_LENGTH * Long.BYTES;
        if (bytes > most) {
            throw MpiException.outOfRange(MpiException.Reason.COUNT, "the data's length", bytes, 0, most);
        }
        long[] words = new long[(int) Math.ceilDiv(bytes, Long.BYTES)];
        return new Buf(
                FlatMemory.ofArray(words, MemorySegment.ofArray(words)), 0, element.countIn(bytes), Type.of(element));
    }

    private static Buf ofArray(Object array, MemorySegment view, Element element) {
        return new Buf(FlatMemory.ofArray(array, view), 0, element.countIn(view.byteSize()), Type.of(element));
    }

    /** Returns the type of the items. */
    public final Type type() {
        return type;
    }

    /** Returns the number of items. */
    public final long count() {
        return count;
    }

    /** Returns how many bytes of data the items have, which is also their packed size. */
    public final long byteSize() {
        return bytes;
    }

    /**
     * Views this buffer as all the items of another type that fit it. The type's elements must be stored as this
     * buffer's are, as {@link Type#DOUBLE_COMPLEX} is in doubles, unless this is a buffer of bytes.
     */
    public final Buf as(Type other) {
        return BufferViews.filledWith(this, other);
    }

    /**
     * As {@link #as(Type)}, for {@code count} items. All their data must lie inside this buffer.
     *
     * @param from the index in this buffer of the first item's origin
     */
    public final Buf as(Type other, long from, long count) {
        checkIndex(from);
        return BufferViews.as(this, other, from * type.size, count);
    }

    /** Returns a view of {@code count} items, starting at item {@code from}. */
    public final Buf slice(long from, long count) {
        checkIndex(from);
        if (count < 0 || count > count() - from) {
            throw MpiException.outOfRange(MpiException.Reason.COUNT, "count", count, 0, count() - from);
        }
        return new Buf(memory, offset + from * type.size, count, type);
    }

    /** Copies the elements to a buffer of the same size that does not overlap this one. Any thread may call it. */
    public final void copyTo(Buf target) {
        checkReadable("this buffer");
        target.checkWritable("target");
        target.checkHolds("target", this, 1);
        checkSameOrApart("this buffer", target, "target");
        memory.countCopiers(1);
        target.memory.countCopiers(1);
        try {
            // Another thread may close either buffer, before the copy or during it.
            if (memory.isOpen() && target.memory.isOpen()) {
                Memory.copy(memory, offset, target.memory, target.offset, bytes);
            }
            checkReadable("this buffer");
            target.checkWritable("target");
        } finally {
            memory.countCopiers(-1);
            target.memory.countCopiers(-1);
            // The collector must not give away a shared buffer's memory in mid-copy.
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(target);
        }
    }

    /**
     * Copies the data, without gaps, into a buffer of bytes. Several buffers packed so can travel as one message.
     *
     * @return the position after the data
     */
    public final long pack(Buf packed, long position) {
        copyTo(packed.packedPart(position, bytes));
        return position + bytes;
    }

    /** The reverse of {@link #pack}: fills this buffer from {@code position} on, and returns the position after it. */
    public final long unpack(Buf packed, long position) {
        packed.packedPart(position, bytes).copyTo(this);
        return position + bytes;
    }

    @Override
    public final String toString() {
        return type + "[" + count() + "]";
    }

    final void checkReadable(String name) {
        type.checkNotFreed();
        if (!memory.isOpen()) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is closed");
        }
        if (!memory.isAccessible()) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is confined to another thread");
        }
    }

    final void checkWritable(String name) {
        checkReadable(name);
        if (memory.isReadOnly()) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is read-only, but the call writes to it");
        }
    }

    /** Checks that data can pass between this buffer and {@code other}, in units of {@code unitBytes}. */
    final void checkTypeMatches(String name, Buf other, long unitBytes) {
        if (!element.accepts(other.element, unitBytes) || !other.element.accepts(element, unitBytes)) {
            throw new MpiException(MpiException.Reason.TYPE, name + " is " + this + ", which does not match " + other);
        }
    }

    /** Checks that this buffer is exactly {@code blocks} times the size of {@code block}. */
    final void checkHolds(String name, Buf block, int blocks) {
        checkTypeMatches(name, block, block.bytes);
        if (bytes != block.bytes * blocks) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has count " + count() + " but must have " + countIn(block.bytes * blocks)
                            + (blocks == 1 ? ", to match " : ": " + blocks + " blocks of ") + block);
        }
    }

    final void checkIsBlock(String name, long blockBytes) {
        if (bytes != blockBytes) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has count " + count() + " but must have " + countIn(blockBytes)
                            + ", as this rank's block has");
        }
    }

    /** Says how many items of this type have so many bytes of data, for a message. */
    final String countIn(long dataBytes) {
        return type.size > 0 && dataBytes % type.size == 0 ? "" + dataBytes / type.size : dataBytes + " bytes of data";
    }

    final boolean overlaps(Buf other) {
        return overlaps(other.memory, other.offset, other.bytes);
    }

    final boolean overlaps(Memory other, long otherOffset, long otherBytes) {
        long start = memory.position(offset);
        long otherStart = other.position(otherOffset);
        return memory.sharesOriginWith(other)
                && Math.max(start, otherStart) < Math.min(start + bytes, otherStart + otherBytes);
    }

    final boolean startsAt(Memory other, long otherOffset) {
        return memory.sharesOriginWith(other) && memory.position(offset) == other.position(otherOffset);
    }

    /** Checks a buffer of the same size, and tells whether it is the same memory. */
    final boolean checkSameOrApart(String name, Buf other, String otherName) {
        boolean same = startsAt(other.memory, other.offset);
        if (!same && overlaps(other)) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    name + " overlaps " + otherName + "; they must be the same memory or apart");
        }
        return same;
    }

    private void checkIndex(long from) {
        if (from < 0 || from > count) {
            throw MpiException.outOfRange(MpiException.Reason.COUNT, "from", from, 0, count);
        }
    }

    private Buf packedPart(long position, long length) {
        if (!type.equals(Type.BYTE)) {
            throw new MpiException(MpiException.Reason.TYPE, "packed is " + this + " but must be a buffer of BYTE");
        }
        if (position < 0 || position > bytes - length) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    length + " bytes from position " + position + " do not fit packed, which is " + this);
        }
        return slice(position, length);
    }
}
