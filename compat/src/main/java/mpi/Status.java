package mpi;

import org.jspecify.annotations.Nullable;

/** What a receive or a probe found. The fields are MPJ's, and the getters Open MPI's. */
public final class Status implements Freeable {
    public int source;
    public int tag;
    /** Which request an "any" or "some" call completed. */
    public int index;
    /** The number of items: of the receive's type, or for a probe of the type that was sent. */
    public int count;

    private final jmpi.@Nullable Status origin;
    private long bytes;
    private boolean cancelled;

    /** Makes the status of no message. */
    public Status() {
        this.origin = null;
        this.source = MPI.ANY_SOURCE;
        this.tag = MPI.ANY_TAG;
    }

    Status(jmpi.Status origin) {
        this.origin = origin;
        this.source = origin.source();
        this.tag = origin.tag();
        this.count = (int) origin.count();
        this.bytes = origin.byteSize();
        this.cancelled = origin.isCancelled();
    }

    /** {@code MPI_Status_get_source}. */
    public int getSource() {
        return source;
    }

    /** {@code MPI_Status_get_tag}. */
    public int getTag() {
        return tag;
    }

    /** {@code MPI_Status_get_error}: returns {@link MPI#SUCCESS}, since a call that fails gives no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    public int getIndex() {
        return index;
    }

    /** {@code MPI_Get_count}. */
    public int getCount(Datatype datatype) {
        return Errors.WORLD.call(() -> orUndefined(items(Datatype.layoutOf(datatype))));
    }

    /** {@code MPI_Get_elements}. */
    public int getElements(Datatype datatype) {
        return orUndefined(getElementsX(datatype).getCount());
    }

    /** {@code MPI_Get_elements_x}. */
    public Count getElementsX(Datatype datatype) {
        return Errors.WORLD.call(() -> new Count(elements(Datatype.layoutOf(datatype))));
    }

    /** {@code MPI_Status_set_elements}. */
    public void setElements(Datatype datatype, int elements) {
        setElementsX(datatype, new Count(elements));
    }

    /** {@code MPI_Status_set_elements_x}. */
    public void setElementsX(Datatype datatype, Count elements) {
        Errors.WORLD.run(() -> {
            Layout layout = Datatype.layoutOf(datatype);
            bytes = Counts.times(
                            Counts.checkCount(elements.getCount()),
                            layout.type().byteSize())
                    / Math.max(1, layout.elements());
        });
    }

    /** {@code MPI_Test_cancelled}. */
    public boolean isCancelled() {
        return cancelled;
    }

    /** {@code MPI_Status_set_cancelled}. */
    public void setCancelled(boolean cancelled) {
        this.cancelled = cancelled;
    }

    /** {@code MPI_Get_count}: for a type with no elements, it is the receive's own count. */
    public int Get_count(Datatype datatype) {
        return Errors.MPJ.call(() -> isEmpty(datatype) ? count : orUndefined(items(Datatype.layoutOf(datatype))));
    }

    /** {@code MPI_Get_elements}. */
    public int Get_elements(Datatype datatype) {
        return Errors.MPJ.call(
                () -> isEmpty(datatype) ? MPI.UNDEFINED : orUndefined(elements(Datatype.layoutOf(datatype))));
    }

    /** {@code MPI_Test_cancelled}. */
    public boolean Test_cancelled() {
        return cancelled;
    }

    /** Does nothing: a status holds only Java memory. */
    @Override
    public void free() {}

    /** Makes the status of a receive. */
    static Status of(jmpi.Status outcome, Span room) {
        Status status = new Status(outcome);
        if (outcome.source() >= 0 && outcome.type().byteSize() == 0) {
            status.count = (int) room.count();
        }
        return status;
    }

    private static boolean isEmpty(Datatype datatype) {
        return Datatype.layoutOf(datatype).elements() == 0;
    }

    private static int orUndefined(long count) {
        return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }

    private static long exactly(long total, long each) {
        return total == 0 ? 0 : each > 0 && total % each == 0 ? total / each : MPI.UNDEFINED;
    }

    private long items(Layout layout) {
        return layout.base() == Base.OBJECT
                ? exactly(ObjectFormat.countIn(bytes), layout.elements())
                : exactly(bytes, layout.type().byteSize());
    }

    private long elements(Layout layout) {
        if (layout.base() == Base.OBJECT) {
            return ObjectFormat.countIn(bytes);
        }
        long items = items(layout);
        if (items != MPI.UNDEFINED) {
            return items * layout.elements();
        }
        // Only core knows where the elements of a struct end.
        return origin != null && origin.byteSize() == bytes
                ? origin.elementCount(layout.type())
                : Math.ceilDiv(
                        bytes * layout.elements(), Math.max(1, layout.type().byteSize()));
    }
}
