package jmpi.shm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.ffi.Descriptor;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;

/**
 * A rank's in-memory file as this process maps it: the inbox, then the heap.
 *
 * @param path where other processes open it, for as long as its owner lives
 */
record RankFile(String path, long address, long bytes) {
    private static final long HEAP = RawMemory.alignUp(Inbox.BYTES, SharedFiles.PAGE_BYTES);

    /** Makes this rank's file. It is sparse, and twice the limit so that fragmentation rarely refuses an allocation. */
    static RankFile create(long heapLimitBytes) throws IOException {
        long bytes = HEAP + RawMemory.alignUp(2 * heapLimitBytes, SharedFiles.PAGE_BYTES);
        Descriptor descriptor = SharedFiles.create("jmpi", bytes);
        return map(descriptor.publicPath(), bytes);
    }

    /** Maps the file that a peer {@linkplain #describe described}. */
    static RankFile open(String description) throws IOException {
        int space = description.indexOf(' ');
        return map(description.substring(0, space), Long.parseLong(description.substring(space + 1)));
    }

    private static RankFile map(String path, long bytes) throws IOException {
        return new RankFile(path, SharedFiles.map(path, bytes), bytes);
    }

    String describe() {
        return path + " " + bytes;
    }

    long heap() {
        return address + HEAP;
    }

    long heapBytes() {
        return bytes - HEAP;
    }

    boolean hasOwnerExited() {
        return !Files.isSymbolicLink(Path.of(path));
    }
}
