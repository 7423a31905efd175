package jmpi.internal.base.datatype;

import java.util.Arrays;
import java.util.List;
import jmpi.internal.base.memory.Dataloop;
import jmpi.internal.base.memory.DataloopSequence;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.NoncontiguousMemory;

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

    /** Accumulates the smallest span that covers a set of blocks, without allocating a {@link Span} for each block. */
    private static final class Cover {
        private long start = Long.MAX_VALUE;
        private long end = Long.MIN_VALUE;
        private boolean isEmpty = true;

        void add(Span item, long at, long count, long stride) {
            long last = Math.addExact(at, Math.multiplyExact(count - 1, stride));
            start = Math.min(start, Math.addExact(item.start, Math.min(at, last)));
            end = Math.max(end, Math.addExact(item.end, Math.max(at, last)));
            isEmpty = false;
        }

        Span span() {
            return isEmpty ? NOTHING : new Span(start, end);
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
        this.isMixed = signature instanceof TypeSignature.Mixed;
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
                Dataloop.run(element.bytes),
                element,
                new TypeSignature.Uniform(element),
                whole,
                whole,
                false,
                0,
                alignment);
    }

    /** Returns the members one after the other; {@code like} gives the element type if they are all empty. */
    public static TypeMap sequence(List<TypeMap> members, TypeMap like) {
        long[] ones = new long[members.size()];
        Arrays.fill(ones, 1);
        return sequence(new TypeBlocks(Numbers.of(ones), Numbers.of(ones), 0, members::get), like);
    }

    static TypeMap sequence(TypeBlocks blocks, TypeMap like) {
        DataloopSequence.Builder shape = new DataloopSequence.Builder();
        Cover data = new Cover();
        Cover bounds = new Cover();
        Cover resizedBounds = new Cover();
        TypeMap first = like;
        boolean alike = true;
        long displacementBits = 0;
        int alignment = 1;
        for (int block = 0; block < blocks.count(); block++) {
            TypeMap item = blocks.item(block);
            long at = blocks.byteOffset(block);
            long count = blocks.length(block);
            if (count > 0 && item.isResized) {
                resizedBounds.add(item.bounds, at, count, item.extent);
            }
            if (blocks.dataBytes(block) > 0) {
                first = data.isEmpty ? item : first;
                alike &= item.signature.isSameAs(first.signature);
                data.add(item.data, at, count, item.extent);
                bounds.add(item.bounds, at, count, item.extent);
                shape.add(item.shape, at, count, item.extent);
                displacementBits |= item.displacementBits | at | (count > 1 ? item.extent : 0);
                alignment = Math.max(alignment, item.alignment);
            }
        }
        return new TypeMap(
                shape.build(),
                alike ? first.element : Element.BYTE,
                alike ? first.signature : new TypeSignature.Mixed(blocks),
                (resizedBounds.isEmpty ? bounds : resizedBounds).span(),
                data.span(),
                !resizedBounds.isEmpty,
                displacementBits,
                alignment);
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
}
