package jmpi.internal.io;

import java.io.IOException;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.datatype.BufferViews;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Memory;

/** One rank's part of a read or a write: a buffer, and a range of a view's stream. */
final class FileAccess {
    static final long NOWHERE = Long.MAX_VALUE;

    final boolean writes;
    final FileView view;
    final BufferDescriptor buffer;
    final long start;

    /** For a read, it moves back to the end of the file. */
    long end;

    FileAccess(boolean writes, FileView view, long items, BufferDescriptor given) {
        this.writes = writes;
        this.view = view;
        this.start = view.streamOffset(items, given.bytes);
        this.end = start + given.bytes;
        boolean isCut = !(given.memory instanceof ContiguousMemory) && view.mayCut(given.element, start);
        this.buffer =
                given.bytes > 0 && (view.isExternal32 || isCut) ? BufferViews.asBytes(given, view.isExternal32) : given;
    }

    long bytes() {
        return end - start;
    }

    void stopAtEndOf(LocalFile file) throws IOException {
        if (!writes) {
            end = view.streamOffsetAt(file.size(), start, end);
        }
    }

    /** Returns the first byte of the stream that lies at or after a place in the file. */
    long streamOffsetAt(long fileOffset) {
        return view.streamOffsetAt(fileOffset, start, end);
    }

    long fileOffsetOrNowhere(long streamOffset) {
        return streamOffset < end ? view.fileOffset(streamOffset) : NOWHERE;
    }

    /** Returns where a byte of the stream lies in the buffer's memory. */
    long memoryOffset(long streamOffset) {
        return buffer.offset + streamOffset - start;
    }

    /** Copies between the buffer, from this byte of the stream on, and a place in a stripe. */
    void copy(long streamOffset, BufferDescriptor place) {
        if (writes) {
            Memory.copy(buffer.memory, memoryOffset(streamOffset), place.memory, place.offset, place.bytes);
        } else {
            Memory.copy(place.memory, place.offset, buffer.memory, memoryOffset(streamOffset), place.bytes);
        }
    }

    /** Carries out all of it without other ranks. Any thread may call it. */
    void runAlone(LocalFile file, Stripe stripe) throws IOException {
        for (long from = start; from < end; ) {
            long first = view.fileOffset(from);
            long origin = first;
            long to = view.streamOffsetAt(
                    first - first % stripe.capacity + stripe.capacity,
                    from,
                    Math.min(end, from + 2L * stripe.capacity));
            stripe.clear();
            BufferDescriptor place = stripe.place(view.runs(from, to, origin));
            if (writes) {
                copy(from, place);
                stripe.write(file, origin);
            } else {
                stripe.read(file, origin);
                copy(from, place);
            }
            from = to;
        }
    }
}
