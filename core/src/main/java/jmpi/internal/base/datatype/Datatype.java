package jmpi.internal.base.datatype;

import java.lang.foreign.MemoryLayout;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import jmpi.MpiException;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.Element;
import org.jspecify.annotations.Nullable;

/** A type map with a name, and the state that {@code MPI_Type_commit} and {@code MPI_Type_free} change. */
public final class Datatype {
    private static final Datatype[] BY_ELEMENT = predefinedTypes();

    public static final Datatype BYTE = of(Element.BYTE);
    /** No type or buffer is larger, so that sums of a few sizes and places cannot overflow. */
    public static final long MAX_BYTES = 1L << 56;

    private static final int MAX_DEPTH = 256;

    private static final int MAX_NAME_LENGTH = 100;

    public final TypeMap map;

    public final Element element;

    public final long size;

    public final boolean isDerived;

    private final String name;

    private final @Nullable MemoryLayout layout;

    private boolean committed;

    private boolean freed;

    /** The API object that wraps this derived type. A user-defined reduction gets it as an argument. */
    public @Nullable Object handle;

    private Datatype(TypeMap map, boolean isDerived, String name, @Nullable MemoryLayout layout) {
        this.map = map;
        this.element = map.element;
        this.size = map.shape.size;
        this.isDerived = isDerived;
        this.name = name;
        this.layout = layout;
    }

    private static Datatype[] predefinedTypes() {
        Datatype[] types = new Datatype[Element.values().length];
        for (Element element : Element.values()) {
            types[element.ordinal()] = new Datatype(TypeMap.of(element), false, element.name(), null).commit();
        }
        return types;
    }

    public static Datatype of(Element element) {
        return BY_ELEMENT[element.ordinal()];
    }

    public static Datatype of(MemoryLayout layout) {
        return derive(layout.name().orElse("layout"), layout, () -> MemoryLayouts.mapOf(layout));
    }

    /** Makes a struct type. The type may call {@code types} later, so that function's results must never change. */
    public static Datatype struct(
            Numbers blockLengths, Numbers byteOffsets, int typeCount, IntFunction<Datatype> types) {
        for (int i = 0; i < typeCount; i++) {
            types.apply(i).checkNotFreed();
        }
        return derive(
                "struct",
                null,
                () -> TypeConstructors.struct(blockLengths, byteOffsets, typeCount, i -> types.apply(i).map));
    }

    public Datatype contiguous(long count) {
        return derive("contiguous", () -> TypeConstructors.contiguous(map, count));
    }

    public Datatype vector(long count, long blockLength, long stride) {
        return derive(
                "vector",
                () -> TypeConstructors.vector(map, count, blockLength, Math.multiplyExact(stride, map.extent)));
    }

    public Datatype hvector(long count, long blockLength, long strideBytes) {
        return derive("hvector", () -> TypeConstructors.vector(map, count, blockLength, strideBytes));
    }

    public Datatype indexed(Numbers blockLengths, Numbers offsets) {
        return derive("indexed", () -> TypeConstructors.indexed(map, blockLengths, offsets, map.extent));
    }

    public Datatype hindexed(Numbers blockLengths, Numbers byteOffsets) {
        return derive("hindexed", () -> TypeConstructors.indexed(map, blockLengths, byteOffsets, 1));
    }

    public Datatype subarray(long[] sizes, long[] subsizes, long[] starts) {
        return derive("subarray", () -> TypeConstructors.subarray(map, sizes, subsizes, starts));
    }

    public Datatype darray(long[] sizes, long[] blockLengths, int[] grid, int[] coords) {
        return derive("darray", () -> TypeConstructors.darray(map, sizes, blockLengths, grid, coords));
    }

    public Datatype resized(long lowerBound, long extent) {
        return derive("resized", () -> map.resized(lowerBound, extent));
    }

    public Datatype commit() {
        checkNotFreed();
        committed = true;
        return this;
    }

    public void free() {
        freed = isDerived;
    }

    public long extent() {
        return map.extent;
    }

    public MemoryLayout layout() {
        if (layout == null && isDerived) {
            throw new MpiException(MpiException.Reason.TYPE, "the type " + this + " was not made from a layout");
        }
        return layout == null ? MemoryLayouts.layoutOf(element) : layout;
    }

    @Override
    public String toString() {
        return name;
    }

    public void checkCommitted() {
        checkNotFreed();
        if (!committed) {
            throw new MpiException(MpiException.Reason.TYPE, "the type " + this + " is not committed; call commit()");
        }
    }

    void checkNotFreed() {
        if (freed) {
            throw new MpiException(MpiException.Reason.TYPE, "the type " + this + " was freed by close()");
        }
    }

    /** Returns where the data of {@code count} items lies, having checked the count. */
    public TypeMap.Span reach(long count) {
        long most = MAX_BYTES / Math.max(1, Math.max(size, Math.abs(map.extent)));
        if (count < 0 || count > most) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "count", count, 0, most);
        }
        return map.reach(count);
    }

    /** Returns how many bytes to allocate for {@code count} items. */
    public long roomFor(long count) {
        checkCommitted();
        TypeMap.Span reach = reach(count);
        if (reach.start() < 0) {
            throw new MpiException(
                    MpiException.Reason.TYPE, "cannot allocate " + this + ", whose data starts before its origin");
        }
        return Math.max(reach.end(), count * map.extent);
    }

    private Datatype derive(String constructor, Supplier<TypeMap> construction) {
        checkNotFreed();
        return derive(constructor + "(" + (name.length() > MAX_NAME_LENGTH ? "..." : name) + ")", null, construction);
    }

    private static Datatype derive(String name, @Nullable MemoryLayout layout, Supplier<TypeMap> construction) {
        TypeMap map;
        try {
            map = construction.get();
        } catch (ArithmeticException overflow) {
            throw tooLarge(name);
        }
        for (long bytes :
                new long[] {map.shape.size, map.data.start(), map.data.end(), map.bounds.start(), map.bounds.end()}) {
            if (bytes < -MAX_BYTES || bytes > MAX_BYTES) {
                throw tooLarge(name);
            }
        }
        if (map.shape.depth > MAX_DEPTH) {
            throw new MpiException(MpiException.Reason.TYPE, "a type may be nested at most " + MAX_DEPTH + " deep");
        }
        return new Datatype(map, true, name, layout);
    }

    private static MpiException tooLarge(String name) {
        return new MpiException(
                MpiException.Reason.COUNT, "the type " + name + " would span more than " + MAX_BYTES + " bytes");
    }
}
