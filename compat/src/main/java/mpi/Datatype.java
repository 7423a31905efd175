package mpi;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Type;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a buffer's items. Sizes and bounds count elements of the base type, except that Open MPI's methods
 * count bytes for structs and pairs. Types from Open MPI's constructors need {@link #commit}; those from MPJ's do not.
 */
public final class Datatype implements Freeable, Cloneable {
    private final Attributes attributes;
    final boolean isPredefined;
    private @Nullable Layout layout;
    private boolean committed;
    private String name;

    /** Makes a predefined type, or the null type. */
    Datatype(String name, @Nullable Layout layout) {
        this(layout, true, true, new Attributes(Attributes.Kind.DATATYPE));
        this.name = name;
    }

    private Datatype(@Nullable Layout layout, boolean isPredefined, boolean committed, Attributes attributes) {
        this.layout = layout;
        this.isPredefined = isPredefined;
        this.committed = committed;
        this.attributes = attributes;
        this.name = "";
    }

    /** {@code MPI_Type_contiguous}. */
    public static Datatype createContiguous(int count, Datatype oldType) {
        return uncommitted(() -> layoutOf(oldType).derive(type -> type.contiguous(count)));
    }

    /** {@code MPI_Type_vector}. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) {
        return uncommitted(() -> layoutOf(oldType).derive(type -> type.vector(count, blockLength, stride)));
    }

    /** {@code MPI_Type_create_hvector}: the stride is in bytes. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) {
        return uncommitted(() -> layoutOf(oldType).derive(type -> type.hvector(count, blockLength, stride)));
    }

    /** {@code MPI_Type_indexed}. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return uncommitted(() -> indexed(
                blockLengths, displacements, oldType, layoutOf(oldType).type().extent()));
    }

    /** {@code MPI_Type_create_hindexed}: the displacements are in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return uncommitted(() -> indexed(blockLengths, displacements, oldType, 1));
    }

    /** {@code MPI_Type_create_struct}: the displacements are in bytes. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) {
        return uncommitted(() -> Layout.ofStruct(
                widen(blockLengths), offsets(displacements, blockLengths, 1), layoutsOf(types, blockLengths)));
    }

    /** {@code MPI_Type_create_resized}: both bounds are in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) {
        return uncommitted(() -> layoutOf(oldType).derive(type -> type.resized(lb, extent)));
    }

    /** {@code MPI_Type_contiguous}. */
    public static Datatype Contiguous(int count, Datatype oldType) {
        return committed(() -> layoutOf(oldType).derive(type -> type.contiguous(count)));
    }

    /** {@code MPI_Type_vector}. */
    public static Datatype Vector(int count, int blockLength, int stride, Datatype oldType) {
        return committed(() -> layoutOf(oldType).derive(type -> type.vector(count, blockLength, stride)));
    }

    /** {@code MPI_Type_create_hvector}: the stride is in elements. */
    public static Datatype Hvector(int count, int blockLength, int stride, Datatype oldType) {
        return committed(() -> {
            Layout old = layoutOf(oldType);
            return old.derive(type -> type.hvector(count, blockLength, (long) stride * old.base().bytes));
        });
    }

    /** {@code MPI_Type_indexed}. */
    public static Datatype Indexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return committed(() -> indexed(
                blockLengths, displacements, oldType, layoutOf(oldType).type().extent()));
    }

    /** {@code MPI_Type_create_hindexed}: the displacements are in elements. */
    public static Datatype Hindexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return committed(() ->
                indexed(blockLengths, displacements, oldType, layoutOf(oldType).base().bytes));
    }

    /**
     * {@code MPI_Type_create_struct}: the displacements are in elements of the base type, which all members must share.
     */
    public static Datatype Struct(int[] blockLengths, int[] displacements, Datatype[] types) {
        return committed(() -> Layout.ofMarkedStruct(
                widen(blockLengths), offsets(displacements, blockLengths, 1), layoutsOf(types, blockLengths)));
    }

    /** {@code MPI_Type_create_keyval}. */
    public static int createKeyval() {
        return Attributes.createKey(Attributes.Kind.DATATYPE);
    }

    /** {@code MPI_Type_free_keyval}. */
    public static void freeKeyval(int keyval) {
        Errors.WORLD.run(() -> Attributes.freeKey(Attributes.Kind.DATATYPE, keyval));
    }

    static Layout layoutOf(@Nullable Datatype type) {
        if (type != null && type.layout instanceof Layout present) {
            return present;
        }
        throw new MPIException(
                MPI.ERR_TYPE, type == null || type.isPredefined ? "the datatype is null" : "the datatype was freed");
    }

    static Layout committedLayoutOf(@Nullable Datatype type) {
        if (type != null && !type.committed && type.layout != null) {
            throw new MPIException(MPI.ERR_TYPE, "the datatype " + type + " is not committed; call commit()");
        }
        return layoutOf(type);
    }

    /** Returns core's type if a call could use it as it is. */
    static @Nullable Type readyTypeOf(@Nullable Datatype type, boolean isUnsigned) {
        if (type != null && type.committed && type.layout instanceof Layout present && present.base() != Base.OBJECT) {
            return isUnsigned ? present.unsigned() : present.type();
        }
        return null;
    }

    /** {@code MPI_Type_get_extent}. */
    public int getLb() {
        return openMpiMeasure(Type::lowerBound);
    }

    /** {@code MPI_Type_get_extent}. */
    public int getExtent() {
        return openMpiMeasure(Type::extent);
    }

    /** {@code MPI_Type_get_true_extent}. */
    public int getTrueLb() {
        return openMpiMeasure(Type::trueLowerBound);
    }

    /** {@code MPI_Type_get_true_extent}. */
    public int getTrueExtent() {
        return openMpiMeasure(Type::trueExtent);
    }

    /** {@code MPI_Type_size}. */
    public int getSize() {
        return openMpiMeasure(_ -> layoutOf(this).dataBytes());
    }

    /** {@code MPI_Type_lb}. */
    public int Lb() {
        return mpjMeasure(Type::lowerBound);
    }

    /** {@code MPI_Type_ub}. */
    public int Ub() {
        return mpjMeasure(type -> type.lowerBound() + type.extent());
    }

    /** {@code MPI_Type_extent}. */
    public int Extent() {
        return mpjMeasure(Type::extent);
    }

    /** {@code MPI_Type_size}. */
    public int Size() {
        return mpjMeasure(Type::byteSize);
    }

    /** {@code MPI_Type_commit}. */
    public void commit() {
        Errors.WORLD.run(() -> layoutOf(this));
        committed = true;
    }

    /** {@code MPI_Type_commit}. */
    public void Commit() {
        committed = true;
    }

    /**
     * {@code MPI_Type_free}: calls that have started, persistent requests and types that were made from this one go on.
     */
    @Override
    public void free() {
        if (isPredefined) {
            throw Errors.WORLD.failed(new MPIException(MPI.ERR_TYPE, name + " is predefined, and cannot be freed"));
        }
        layout = null;
    }

    public boolean isNull() {
        return layout == null;
    }

    /** {@code MPI_Type_dup}. */
    @Override
    public Datatype clone() {
        return dup();
    }

    /** {@code MPI_Type_dup}. */
    public Datatype dup() {
        return Errors.WORLD.call(() -> new Datatype(layoutOf(this), false, committed, attributes.copy()));
    }

    /** {@code MPI_Type_set_name}. */
    public void setName(String name) {
        this.name = requireNonNull(name, "name");
    }

    /** {@code MPI_Type_get_name}. */
    public String getName() {
        return name;
    }

    /** {@code MPI_Type_set_attr}: keeps a serialised copy of the value. */
    public void setAttr(int keyval, @Nullable Object value) {
        Errors.WORLD.run(() -> attributes.set(keyval, value));
    }

    /** {@code MPI_Type_get_attr}. */
    public @Nullable Object getAttr(int keyval) {
        return Errors.WORLD.<@Nullable Object>call(() -> attributes.get(keyval));
    }

    /** {@code MPI_Type_delete_attr}. */
    public void deleteAttr(int keyval) {
        Errors.WORLD.run(() -> attributes.delete(keyval));
    }

    @Override
    public String toString() {
        return name.isEmpty() && layout != null ? layout.type().toString() : name;
    }

    private static Datatype uncommitted(Supplier<Layout> maker) {
        Layout layout = Errors.WORLD.call(maker);
        if (layout.type().trueLowerBound() < 0 || layout.type().extent() < 0) {
            Slices.startRemembering();
        }
        return new Datatype(layout, false, false, new Attributes(Attributes.Kind.DATATYPE));
    }

    private static Datatype committed(Supplier<Layout> maker) {
        return new Datatype(Errors.MPJ.call(maker), false, true, new Attributes(Attributes.Kind.DATATYPE));
    }

    private static Layout indexed(int[] blockLengths, int[] displacements, Datatype oldType, long unitBytes) {
        long[] offsets = offsets(displacements, blockLengths, unitBytes);
        return layoutOf(oldType).derive(type -> type.hindexed(widen(blockLengths), offsets));
    }

    private static long[] widen(int[] values) {
        return IntStream.of(values).asLongStream().toArray();
    }

    private static long[] offsets(int[] displacements, int[] blockLengths, long unit) {
        return IntStream.of(Counts.first("displacements", displacements, blockLengths.length))
                .mapToLong(displacement -> Counts.times(displacement, unit))
                .toArray();
    }

    private static List<Layout> layoutsOf(Datatype[] types, int[] blockLengths) {
        Counts.checkLength("types", types.length, blockLengths.length);
        return Stream.of(types)
                .limit(blockLengths.length)
                .map(Datatype::layoutOf)
                .toList();
    }

    private int openMpiMeasure(ToLongFunction<Type> bytes) {
        return Errors.WORLD.call(() -> Counts.narrow(
                bytes.applyAsLong(layoutOf(this).type()) / layoutOf(this).openMpiBase().bytes));
    }

    private int mpjMeasure(ToLongFunction<Type> bytes) {
        return Errors.MPJ.call(() -> Counts.narrow(
                bytes.applyAsLong(layoutOf(this).type()) / layoutOf(this).base().bytes));
    }
}
