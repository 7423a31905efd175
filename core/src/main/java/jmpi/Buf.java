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
    final Memory memory;
    final long offset;
    final long bytes;
    final Element element;

    Buf(Memory memory, long offset, long bytes, Element element) {
        this.memory = memory;
        this.offset = offset;
        this.bytes = bytes;
        this.element = element;
    }

    /** Views an array. */
    public static Buf of(byte[] array) {
        return ofArray(array, MemorySegment.ofArray(array), Element.BYTE);
    }

    /** Views an array. */
    public static Buf of(boolean[] array) {
        return new Buf(new BooleanMemory(array), 0, array.length, Element.BOOLEAN);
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

    /** Views the bytes from position to limit as elements of {@code type}, in the buffer's present byte order. */
    public static Buf of(ByteBuffer buffer, Type type) {
        return BufferViews.of(MemorySegment.ofBuffer(buffer), type, buffer.order());
    }

    /** Views a segment as elements of {@code type}, in native byte order. */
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

    private static Buf ofArray(Object array, MemorySegment view, Element element) {
        return new Buf(FlatMemory.ofArray(array, view), 0, view.byteSize(), element);
    }

    /** Returns the type of the elements. */
    public final Type type() {
        return Type.of(element);
    }

    /** Returns the number of elements. */
    public final long count() {
        return element.countIn(bytes);
    }

    /** Returns a view of {@code count} elements, starting at element {@code from}. */
    public final Buf slice(long from, long count) {
        if (from < 0 || from > count()) {
            throw MpiException.outOfRange(MpiException.Reason.COUNT, "from", from, 0, count());
        }
        if (count < 0 || count > count() - from) {
            throw MpiException.outOfRange(MpiException.Reason.COUNT, "count", count, 0, count() - from);
        }
        return new Buf(memory, offset + from * element.bytes, count * element.bytes, element);
    }

    /** Copies the elements to a buffer of the same size that does not overlap this one. Any thread may call it. */
    public final void copyTo(Buf target) {
        checkReadable("this buffer");
        target.checkWritable("target");
        target.checkHolds("target", this, 1);
        checkSameOrApart("this buffer", target, "target");
        try {
            Memory.copy(memory, offset, target.memory, target.offset, bytes);
        } finally {
            // The collector must not give away a shared buffer's memory in mid-copy.
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(target);
        }
    }

    @Override
    public final String toString() {
        return element + "[" + count() + "]";
    }

    final void checkReadable(String name) {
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
                    name + " has count " + count() + " but must have " + element.countIn(block.bytes) * blocks
                            + (blocks == 1 ? ", to match " : ": " + blocks + " blocks of ") + block);
        }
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
}
