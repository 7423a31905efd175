package jmpi.internal.services.io;

import java.io.IOException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.BufferViews;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;

/** One rank's part of a read or a write: a buffer, and a range of a view's stream. */
final class FileAccess {
    static final long NOWHERE = Long.MAX_VALUE;

    final boolean writes;
    final FileView view;
    final BufferDescriptor buffer;
    final long start;

    /** The stream offset at which the access ends. A read that would pass the end of the file lowers it. */
    long end;

    FileAccess(boolean writes, FileView view, long items, BufferDescriptor given) {
        this.writes = writes;
        this.view = view;
        this.start = view.streamOffset(items, given.bytes);
        this.end = start + (view.isEmpty() ? 0 : given.bytes);
        boolean isCut = !(given.memory instanceof ContiguousMemory) && view.mayCut(given.element, start);
        this.buffer =
                given.bytes > 0 && (view.isExternal32 || isCut) ? BufferViews.asBytes(given, view.isExternal32) : given;
    }

    private FileAccess(FileAccess other) {
        this.writes = other.writes;
        this.view = other.view;
        this.buffer = other.buffer;
        this.start = other.start;
        this.end = other.end;
    }

    FileAccess copy() {
        return new FileAccess(this);
    }

    long bytes() {
        return end - start;
    }

    /** Cuts the access off at the end of the file. Returns false, cutting nothing, if the file's size is unreliable. */
    boolean stopAtEndOf(LocalFile file) throws IOException {
        long size = file.size();
        boolean hasTrueSize = file.endsAt(size);
        end = hasTrueSize ? streamOffsetAt(size) : end;
        return hasTrueSize;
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

    /** Copies between the buffer's memory, from this byte of the stream on, and a place in a stripe. */
    void copy(Memory memory, long streamOffset, BufferDescriptor place, long bytes) {
        if (writes) {
            Memory.copy(memory, memoryOffset(streamOffset), place.memory, place.offset, bytes);
        } else {
            Memory.copy(place.memory, place.offset, memory, memoryOffset(streamOffset), bytes);
        }
    }

    /** Performs the whole access without other ranks. Any thread may call this. */
    void runAlone(LocalFile file, Stripe stripe) throws IOException {
        for (long from = start; from < end; ) {
            long origin = view.fileOffset(from);
            long to = view.streamOffsetAt(
                    origin - origin % stripe.capacity + stripe.capacity, from, Math.min(end, from + stripe.capacity));
            stripe.clear();
            BufferDescriptor place = view.place(from, to, stripe, origin);
            if (writes) {
                copy(buffer.memory, from, place, to - from);
                stripe.write(file, origin);
            } else {
                long endOfFile = stripe.read(file, origin);
                end = endOfFile == NOWHERE ? end : view.streamOffsetAt(endOfFile, from, to);
                copy(buffer.memory, from, place, Math.min(to, end) - from);
            }
            from = to;
        }
    }
}
