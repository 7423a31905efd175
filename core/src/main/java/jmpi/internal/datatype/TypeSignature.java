package jmpi.internal.datatype;

import java.util.List;
import jmpi.internal.memory.Element;

/**
 * The sequence of elements that a type repeats, without their places.
 *
 * @param parts empty if the sequence is one element
 */
record TypeSignature(long bytes, long elements, List<Part> parts) {
    /** So many bytes of another signature's repeats. */
    record Part(TypeSignature signature, long bytes) {}

    static TypeSignature of(Element element) {
        return new TypeSignature(element.bytes, 1, List.of());
    }

    static TypeSignature of(List<Part> parts) {
        return new TypeSignature(
                parts.stream().mapToLong(Part::bytes).sum(),
                parts.stream()
                        .mapToLong(part -> part.signature.elementsIn(part.bytes))
                        .sum(),
                parts);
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
}
