package jmpi.internal.base.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;

/** One range of a sparse file, which other processes map too. */
final class MappedSpace implements HeapSpace {
    /** From this size a block has pages of its own, which go back to the system when it is freed. */
    private static final long PAGED_BYTES = 64 << 10;

    private final FreeRanges free;
    private final long start;
    private final long capacityBytes;

    MappedSpace(long start, long capacityBytes) {
        this.free = new FreeRanges(start, capacityBytes);
        this.start = start;
        this.capacityBytes = capacityBytes;
    }

    @Override
    public long footprint(long bytes) {
        return RawMemory.alignUp(Math.max(1, bytes), alignment(bytes));
    }

    @Override
    public long take(long bytes) {
        return free.take(footprint(bytes), alignment(bytes));
    }

    @Override
    public void give(long address, long bytes) {
        long footprint = footprint(bytes);
        if (bytes < PAGED_BYTES) {
            RawMemory.zero(address, footprint);
        } else {
            try {
                SharedFiles.discard(address, footprint);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        free.give(address, footprint);
    }

    @Override
    public boolean contains(long address) {
        return address >= start && address - start < capacityBytes;
    }

    private static long alignment(long bytes) {
        return bytes < PAGED_BYTES ? RawMemory.PADDING_BYTES : SharedFiles.PAGE_BYTES;
    }
}
