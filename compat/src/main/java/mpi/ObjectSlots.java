package mpi;

import java.util.stream.IntStream;
import jmpi.Buf;

/** The elements of an array that a {@link Span} of {@link MPI#OBJECT} names, in the order in which they travel. */
final class ObjectSlots {
    private ObjectSlots() {}

    static Object[] read(Span span) {
        long count = countIn(span);
        return count == 0
                ? new Object[0]
                : IntStream.of(indices(span, count))
                        .mapToObj(index -> arrayOf(span)[index])
                        .toArray();
    }

    /** Replaces the first elements, as many as there are objects. */
    static void write(Span span, Object[] objects) {
        if (objects.length == 1 && objects[0] instanceof ObjectFormat.Misfit misfit) {
            throw new MPIException(
                    MPI.ERR_TYPE,
                    "the objects do not fit a " + arrayOf(span).getClass().getTypeName() + ": " + misfit.why());
        }
        if (objects.length > countIn(span)) {
            throw new MPIException(MPI.ERR_TRUNCATE, objects.length + " objects came for a count of " + countIn(span));
        }
        if (objects.length == 0) {
            return;
        }
        Object[] array = arrayOf(span);
        int[] indices = indices(span, objects.length);
        for (Object object : objects) {
            if (object != null && !array.getClass().componentType().isInstance(object)) {
                throw new MPIException(
                        MPI.ERR_TYPE,
                        "a " + object.getClass().getTypeName() + " came for a "
                                + array.getClass().getTypeName());
            }
        }
        for (int i = 0; i < objects.length; i++) {
            array[indices[i]] = objects[i];
        }
    }

    static Object[] arrayOf(Span span) {
        if (span.present() instanceof Object[] array) {
            return array;
        }
        throw new MPIException(
                MPI.ERR_BUFFER,
                "the buffer is a " + span.present().getClass().getTypeName()
                        + ", but MPI.OBJECT needs an array of objects");
    }

    private static long countIn(Span span) {
        if (!span.hasObjects()) {
            throw new MPIException(
                    MPI.ERR_TYPE, "one side of the call has MPI.OBJECT, and the other has " + span.datatype());
        }
        return Counts.times(Counts.checkCount(span.count()), span.layout().elements());
    }

    /** Has core pack the indices of enough items, as it would their values. */
    private static int[] indices(Span span, long objects) {
        Span items = span.withCount(Math.ceilDiv(objects, span.layout().elements()));
        long from = span.offset() + Math.min(0, items.start() / Base.OBJECT.bytes);
        long to = span.offset() + Math.max(0, items.end() / Base.OBJECT.bytes);
        if (from < 0 || to > arrayOf(span).length) {
            throw new MPIException(
                    MPI.ERR_COUNT,
                    "the call needs the elements from " + from + " to " + to + ", but the array has "
                            + arrayOf(span).length);
        }
        int[] indices = new int[Counts.narrow(countIn(items))];
        Buf.of(IntStream.range((int) from, (int) to).toArray())
                .as(span.layout().type(), span.offset() - from, items.count())
                .copyTo(Buf.of(indices));
        return indices;
    }
}
