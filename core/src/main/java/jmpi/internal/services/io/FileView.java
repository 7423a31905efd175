package jmpi.internal.services.io;

import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.Dataloop;
import jmpi.internal.base.memory.Element;

/**
 * The bytes of a file that a rank sees, as one packed <em>stream</em>. Their places in the file only ever rise.
 * Immutable.
 */
public final class FileView {
    static final FileView WHOLE = new FileView(0, Datatype.BYTE, Datatype.BYTE, false);

    /** No access reaches further, so that sums cannot overflow. */
    private static final long MAX_FILE_BYTES = 1L << 60;

    /** Finds the places of single bytes. */
    private final class Locator implements Dataloop.Visitor {
        private long place;

        long placeOf(long streamOffset) {
            stream.walk(displacement, streamOffset, 1, this);
            return place;
        }

        @Override
        public void visit(long at, long runBytes, long stride, long count) {
            place = at;
        }
    }

    final long displacement;
    final Datatype etype;
    final boolean isExternal32;
    private final Datatype filetype;

    /** The file type, repeated. */
    private final Dataloop stream;

    private final long meanRunBytes;

    public FileView(long displacement, Datatype etype, Datatype filetype, boolean isExternal32) {
        etype.checkCommitted();
        filetype.checkCommitted();
        if (displacement < 0 || displacement > Datatype.MAX_BYTES) {
            throw ArgumentChecks.outOfRange(
                    MpiException.Reason.COUNT, "displacement", displacement, 0, Datatype.MAX_BYTES);
        }
        if (filetype.size > 0
                && (etype.size == 0
                        || filetype.size % etype.size != 0
                        || !etype.element.accepts(filetype.element, etype.size))) {
            throw new MpiException(
                    MpiException.Reason.TYPE, "the file type " + filetype + " must consist of items of " + etype);
        }
        this.displacement = displacement;
        this.etype = etype;
        this.filetype = filetype;
        this.isExternal32 = isExternal32;
        long runs = countRisingRuns(filetype);
        this.meanRunBytes = filetype.map.isDense() ? Long.MAX_VALUE : filetype.size / Math.max(1, runs);
        // If repeats of the file type would overlap, the view holds the type only once.
        boolean repeats = filetype.size > 0 && filetype.extent() >= filetype.map.data.bytes();
        this.stream = filetype.map.shape.repeated(repeats ? MAX_FILE_BYTES / filetype.extent() : 1, filetype.extent());
    }

    /** Tells whether the rank sees nothing of the file, so that its accesses move no data. */
    boolean isEmpty() {
        return filetype.size == 0;
    }

    /** Returns where an access of so many bytes starts in the stream, having checked it. */
    long streamOffset(long items, long bytes) {
        if (items < 0) {
            throw new MpiException(MpiException.Reason.COUNT, "the offset is " + items + " but must not be negative");
        }
        if (bytes == 0 || isEmpty()) {
            return 0;
        }
        if (bytes > stream.size || items > (stream.size - bytes) / etype.size) {
            throw new MpiException(
                    MpiException.Reason.RANGE,
                    bytes + " bytes from item " + items + " lie beyond the view, whose file type " + filetype
                            + " gives it " + stream.size + " bytes");
        }
        return items * etype.size;
    }

    /** Returns a byte's place in the file. */
    long fileOffset(long streamOffset) {
        return new Locator().placeOf(streamOffset);
    }

    /**
     * Returns the first byte of a range of the stream that lies at or after a place in the file, or the range's end.
     */
    long streamOffsetAt(long fileOffset, long from, long to) {
        Locator locator = new Locator();
        long low = from;
        long high = to;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (locator.placeOf(middle) < fileOffset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns the offset of the first item that starts at or after the end of a file. */
    long itemsBefore(long fileBytes) {
        return isEmpty() ? 0 : Math.ceilDiv(streamOffsetAt(fileBytes, 0, stream.size), etype.size);
    }

    /** Visits the runs of a range of the stream, with their places counted from an origin in the file. */
    void walk(long from, long to, long origin, Dataloop.Visitor visitor) {
        if (from < to) {
            stream.walk(displacement - origin, from, to - from, visitor);
        }
    }

    /** Marks a range of the stream in a stripe that starts at {@code origin}, and returns it as a buffer. */
    BufferDescriptor place(long from, long to, Stripe stripe, long origin) {
        return stripe.place(stream, displacement - origin, from, to - from);
    }

    long meanRunBytes() {
        return meanRunBytes;
    }

    /** Tells whether an access from this offset of the stream could be cut inside one of its buffer's elements. */
    boolean mayCut(Element element, long streamOffset) {
        return ((displacement | streamOffset) & (element.bytes - 1)) != 0
                || filetype.element.bytes < element.bytes
                || !filetype.map.isAlignedTo(element.bytes, 2);
    }

    private static long countRisingRuns(Datatype filetype) {
        long[] endAndCount = new long[2];
        if (filetype.size > 0) {
            filetype.map.shape.walk(0, 0, filetype.size, (at, bytes, stride, count) -> {
                if (at < endAndCount[0] || (count > 1 && stride < bytes)) {
                    throw new MpiException(
                            MpiException.Reason.TYPE,
                            "the blocks of the file type " + filetype
                                    + " must lie in rising order from offset 0, and not overlap");
                }
                endAndCount[0] = at + (count - 1) * stride + bytes;
                endAndCount[1] += count;
            });
        }
        return endAndCount[1];
    }
}
