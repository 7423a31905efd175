package jmpi.internal.datatype;

import java.util.List;
import java.util.function.Function;
import jmpi.internal.memory.Dataloop;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.NoncontiguousMemory;

/**
 * MPI's type map: a datatype's elements, their places and its bounds. Immutable. Sizes and places that overflow throw
 * {@link ArithmeticException}.
 */
public final class TypeMap {
    /** Bytes from {@code start} up to {@code end}. */
    public record Span(long start, long end) {
        public long bytes() {
            return Math.subtractExact(end, start);
        }

        Span shifted(long bytes) {
            return new Span(Math.addExact(start, bytes), Math.addExact(end, bytes));
        }

        Span repeated(long count, long stride) {
            return with(shifted(Math.multiplyExact(count - 1, stride)));
        }

        Span with(Span other) {
            return new Span(Math.min(start, other.start), Math.max(end, other.end));
        }
    }

    private static final Span NOTHING = new Span(0, 0);

    public final Dataloop shape;
    /** The type of all elements, or bytes if they differ. */
    public final Element element;

    public final boolean isMixed;
    /** The lower and upper bound, whose distance sets consecutive items apart. */
    public final Span bounds;
    /** Where the data lies. */
    public final Span data;

    public final long extent;

    /** Whether the bounds were set by resizing, and so override those of other members of a struct. */
    private final boolean isResized;

    final TypeSignature signature;
    /** The bitwise or of all displacements, whose lowest bit tells how well they are aligned. */
    private final long displacementBits;

    private final int alignment;

    private TypeMap(
            Dataloop shape,
            Element element,
            TypeSignature signature,
            Span bounds,
            Span data,
            boolean isResized,
            long displacementBits,
            int alignment) {
        this.shape = shape;
        this.element = element;
        this.isMixed = !signature.parts().isEmpty();
        this.signature = signature;
        this.bounds = bounds;
        this.data = data;
        this.extent = bounds.bytes();
        this.isResized = isResized;
        this.displacementBits = displacementBits;
        this.alignment = alignment;
    }

    public static TypeMap of(Element element) {
        Span whole = new Span(0, element.bytes);
        int alignment = Math.max(element.value().bytes, element.index().bytes);
        return new TypeMap(
                Dataloop.run(element.bytes), element, TypeSignature.of(element), whole, whole, false, 0, alignment);
    }

    /** Returns the members one after the other; {@code like} gives the element type if they are all empty. */
    public static TypeMap sequence(List<TypeMap> members, TypeMap like) {
        List<TypeMap> filled = members.stream().filter(m -> m.shape.size > 0).toList();
        List<TypeMap> resized = members.stream().filter(m -> m.isResized).toList();
        Dataloop shape = Dataloop.sequence(filled.stream().map(m -> m.shape).toList());
        TypeMap first = filled.isEmpty() ? like : filled.getFirst();
        boolean alike =
                filled.stream().allMatch(m -> m.element == first.element && m.signature.equals(first.signature));
        return new TypeMap(
                shape,
                alike ? first.element : Element.BYTE,
                alike
                        ? first.signature
                        : TypeSignature.of(filled.stream()
                                .map(m -> new TypeSignature.Part(m.signature, m.shape.size))
                                .toList()),
                cover(resized.isEmpty() ? filled : resized, m -> m.bounds),
                cover(filled, m -> m.data),
                !resized.isEmpty(),
                filled.stream().mapToLong(m -> m.displacementBits).reduce(0, (a, b) -> a | b),
                filled.stream().mapToInt(m -> m.alignment).max().orElse(1));
    }

    /** Returns {@code count} copies, the first at {@code offset} and each {@code stride} bytes after the last. */
    public TypeMap repeated(long offset, long count, long stride) {
        boolean hasData = count > 0 && shape.size > 0;
        boolean hasBounds = hasData || (count > 0 && isResized);
        return new TypeMap(
                shape.repeated(count, stride).shifted(offset),
                element,
                signature,
                hasBounds ? bounds.repeated(count, stride).shifted(offset) : NOTHING,
                hasData ? data.repeated(count, stride).shifted(offset) : NOTHING,
                isResized && hasBounds,
                displacementBits | offset | (count > 1 ? stride : 0),
                alignment);
    }

    public TypeMap resized(long lowerBound, long newExtent) {
        return withBounds(new Span(lowerBound, Math.addExact(lowerBound, newExtent)), true);
    }

    /** Rounds the extent up as a C compiler pads a struct, unless a member was resized. */
    public TypeMap padded() {
        return isResized
                ? this
                : withBounds(
                        new Span(bounds.start, Math.addExact(bounds.end, Math.floorMod(-extent, alignment))), false);
    }

    /** Tells whether any number of items are one run of bytes from their origin. */
    public boolean isDense() {
        return shape.isOneRun() && shape.size == extent && data.start == 0;
    }

    /** Returns where the data of {@code count} consecutive items lies. */
    public Span reach(long count) {
        return count == 0 || shape.size == 0 ? NOTHING : data.repeated(count, extent);
    }

    /** Tells whether the elements of {@code count} items lie at multiples of {@code bytes}, a power of two. */
    public boolean isAlignedTo(int bytes, long count) {
        return ((displacementBits | (count > 1 ? extent : 0)) & (bytes - 1)) == 0;
    }

    /** Returns how many elements fill the start of a packed stream, or -1 if it ends inside one. */
    public long elementsIn(long streamBytes) {
        return signature.elementsIn(streamBytes);
    }

    /** Returns the packed stream of items whose {@link #reach} lies inside {@code base}. */
    public Memory view(Memory base, long origin, long count) {
        return new NoncontiguousMemory(base, origin, shape, extent, count);
    }

    private TypeMap withBounds(Span newBounds, boolean resizes) {
        return new TypeMap(shape, element, signature, newBounds, data, resizes, displacementBits, alignment);
    }

    private static Span cover(List<TypeMap> members, Function<TypeMap, Span> spanOf) {
        return members.stream().map(spanOf).reduce(Span::with).orElse(NOTHING);
    }
}
