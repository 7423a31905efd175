package jmpi.internal.base.datatype;

import java.lang.ref.Reference;
import jmpi.MpiException;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.BooleanMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;

/** MPI's triple of buffer, count and datatype, with the checks that calls make of it. Immutable. */
public final class BufferDescriptor {
    /** The longest array that every JVM allows. */
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    public final Memory memory;

    public final long offset;

    /** The length of the data, packed. */
    public final long bytes;

    public final Element element;

    public final Datatype type;
    private final long count;

    public BufferDescriptor(Memory memory, long offset, long count, Datatype type) {
        this.memory = memory;
        this.offset = offset;
        this.bytes = count * type.size;
        this.element = type.element;
        this.type = type;
        this.count = count;
    }

    public static BufferDescriptor of(byte[] array) {
        return ofArray(array, array.length, Element.BYTE);
    }

    public static BufferDescriptor of(boolean[] array) {
        return new BufferDescriptor(new BooleanMemory(array), 0, array.length, Datatype.of(Element.BOOLEAN));
    }

    public static BufferDescriptor of(char[] array) {
        return ofArray(array, array.length, Element.CHAR);
    }

    public static BufferDescriptor of(short[] array) {
        return ofArray(array, array.length, Element.SHORT);
    }

    public static BufferDescriptor of(int[] array) {
        return ofArray(array, array.length, Element.INT);
    }

    public static BufferDescriptor of(long[] array) {
        return ofArray(array, array.length, Element.LONG);
    }

    public static BufferDescriptor of(float[] array) {
        return ofArray(array, array.length, Element.FLOAT);
    }

    public static BufferDescriptor of(double[] array) {
        return ofArray(array, array.length, Element.DOUBLE);
    }

    public long count() {
        return count;
    }

    public BufferDescriptor as(Datatype other, long from, long count) {
        checkIndex(from);
        return BufferViews.as(this, other, from * type.size, count);
    }

    /** Returns room on the Java heap for so many bytes of elements. */
    public static BufferDescriptor temporary(Element element, long bytes) {
        long most = (long) MAX_ARRAY_LENGTH * Long.BYTES;
        if (bytes > most) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "the data's length", bytes, 0, most);
        }
        long[] words = new long[(int) Math.ceilDiv(bytes, Long.BYTES)];
        return new BufferDescriptor(ContiguousMemory.of(words), 0, element.countIn(bytes), Datatype.of(element));
    }

    private static BufferDescriptor ofArray(Object array, long length, Element element) {
        return new BufferDescriptor(
                ContiguousMemory.ofArray(array, length * element.bytes), 0, length, Datatype.of(element));
    }

    public BufferDescriptor slice(long from, long count) {
        checkIndex(from);
        if (count < 0 || count > count() - from) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "count", count, 0, count() - from);
        }
        return new BufferDescriptor(memory, offset + from * type.size, count, type);
    }

    public void copyTo(BufferDescriptor target) {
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

    public long pack(BufferDescriptor packed, long position) {
        copyTo(packed.packedPart(position, bytes));
        return position + bytes;
    }

    public long unpack(BufferDescriptor packed, long position) {
        packed.packedPart(position, bytes).copyTo(this);
        return position + bytes;
    }

    @Override
    public String toString() {
        return type + "[" + count() + "]";
    }

    public void checkReadable(String name) {
        type.checkNotFreed();
        memory.checkAccess(false, name);
    }

    public void checkWritable(String name) {
        type.checkNotFreed();
        memory.checkAccess(true, name);
    }

    /** Checks that data can pass between this buffer and {@code other}, in units of {@code unitBytes}. */
    public void checkTypeMatches(String name, BufferDescriptor other, long unitBytes) {
        if (!element.accepts(other.element, unitBytes) || !other.element.accepts(element, unitBytes)) {
            throw new MpiException(MpiException.Reason.TYPE, name + " is " + this + ", which does not match " + other);
        }
    }

    /** Checks that this buffer is exactly {@code blocks} times the size of {@code block}. */
    public void checkHolds(String name, BufferDescriptor block, int blocks) {
        checkTypeMatches(name, block, block.bytes);
        if (bytes != block.bytes * blocks) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has count " + count() + " but must have " + countIn(block.bytes * blocks)
                            + (blocks == 1 ? ", to match " : ": " + blocks + " blocks of ") + block);
        }
    }

    public void checkIsBlock(String name, long blockBytes) {
        if (bytes != blockBytes) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has count " + count() + " but must have " + countIn(blockBytes)
                            + ", as this rank's block has");
        }
    }

    /** Words a length for an error message: as a count of this type's items, or in bytes if it is no whole count. */
    String countIn(long dataBytes) {
        return type.size > 0 && dataBytes % type.size == 0 ? "" + dataBytes / type.size : dataBytes + " bytes of data";
    }

    public boolean overlaps(BufferDescriptor other) {
        return overlaps(other.memory, other.offset, other.bytes);
    }

    public boolean overlaps(Memory other, long otherOffset, long otherBytes) {
        long start = memory.position(offset);
        long otherStart = other.position(otherOffset);
        return memory.sharesOriginWith(other)
                && Math.max(start, otherStart) < Math.min(start + bytes, otherStart + otherBytes);
    }

    public boolean startsAt(Memory other, long otherOffset) {
        return memory.sharesOriginWith(other) && memory.position(offset) == other.position(otherOffset);
    }

    /** Tells whether an equally long buffer is the same memory as this one, and throws if they partly overlap. */
    public boolean checkSameOrApart(String name, BufferDescriptor other, String otherName) {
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
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "from", from, 0, count);
        }
    }

    private BufferDescriptor packedPart(long position, long length) {
        if (!type.equals(Datatype.BYTE)) {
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
