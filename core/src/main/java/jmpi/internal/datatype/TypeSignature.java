package jmpi.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.ElementwiseMemory;

/**
 * The sequence of elements that a type repeats, without their places.
 *
 * @param parts empty if the sequence is one element
 * @param element that one
 */
record TypeSignature(long bytes, long elements, List<Part> parts, Element element)
        implements ElementwiseMemory.Elements {
    /** So many bytes of another signature's repeats. */
    record Part(TypeSignature signature, long bytes) {}

    static TypeSignature of(Element element) {
        return new TypeSignature(element.bytes, 1, List.of(), element);
    }

    static TypeSignature of(List<Part> parts) {
        return new TypeSignature(
                parts.stream().mapToLong(Part::bytes).sum(),
                parts.stream()
                        .mapToLong(part -> part.signature.elementsIn(part.bytes))
                        .sum(),
                parts,
                Element.BYTE);
    }

    /** Returns how many elements fill the start of a packed stream, or -1 if it ends inside one. */
    long elementsIn(long streamBytes) {
        long count = streamBytes / bytes * elements;
        long left = streamBytes % bytes;
        for (Part part : parts) {
            long inside = part.signature.elementsIn(Math.min(left, part.bytes));
            if (inside < 0) {
                return -1;
            }
            count += inside;
            left -= Math.min(left, part.bytes);
        }
        return left == 0 ? count : -1;
    }

    /** Tells whether it holds a pair with padding, which is data to jmpi but has no place in {@code external32}. */
    boolean hasPadding() {
        return element.value().bytes != element.index().bytes
                || parts.stream().anyMatch(part -> part.signature.hasPadding());
    }

    @Override
    public long startOf(long offset) {
        return boundary(offset, false);
    }

    @Override
    public long endOf(long offset) {
        return boundary(offset, true);
    }

    @Override
    public void swapBytes(long address, long offset, long length) {
        if (parts.isEmpty()) {
            if (element.value().bytes > 1) {
                ValueLayout number = MemoryLayouts.valueOf(element.value()).withByteAlignment(1);
                MemorySegment.copy(
                        RawMemory.ALL,
                        number.withOrder(ByteOrder.LITTLE_ENDIAN),
                        address,
                        RawMemory.ALL,
                        number.withOrder(ByteOrder.BIG_ENDIAN),
                        address,
                        length / number.byteSize());
            }
            return;
        }
        for (long partStart = offset - offset % bytes; partStart < offset + length; ) {
            for (Part part : parts) {
                long from = Math.max(offset, partStart);
                long to = Math.min(offset + length, partStart + part.bytes);
                if (from < to) {
                    part.signature.swapBytes(address + from - offset, from - partStart, to - from);
                }
                partStart += part.bytes;
            }
        }
    }

    private long boundary(long offset, boolean isEnd) {
        long start = offset - offset % bytes;
        for (Part part : parts) {
            if (offset < start + part.bytes) {
                return start + part.signature.boundary(offset - start, isEnd);
            }
            start += part.bytes;
        }
        return isEnd ? start + bytes : start;
    }
}
