package jmpi.shm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.ffi.Descriptor;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import jmpi.internal.transport.spi.RankResources;

/**
 * A rank's in-memory file as this process maps it: the inbox, then the heap.
 *
 * @param path where other processes open it, until its owner closes
 */
record RankFile(String path, int pid, long address, long bytes) implements AutoCloseable {
    private static final long HEAP = RawMemory.alignUp(Inbox.bytesWithLanes(Inbox.MAX_LANES), SharedFiles.PAGE_BYTES);

    /** Makes this rank's file. It is sparse, and twice the limit so that fragmentation rarely refuses an allocation. */
    static RankFile create(long heapLimitBytes, RankResources resources) throws IOException {
        long bytes = HEAP + RawMemory.alignUp(2 * heapLimitBytes, SharedFiles.PAGE_BYTES);
        Descriptor descriptor = SharedFiles.create("jmpi", bytes);
        resources.closeWithRank(descriptor);
        RankFile file = map(descriptor.publicPath(), bytes);
        resources.closeWithLastView(file);
        RawMemory.putInt(file.address + Inbox.LANES_LEFT, Inbox.MAX_LANES);
        return file;
    }

    /** Maps the file that a peer {@linkplain #describe described}. The caller closes it. */
    static RankFile open(String description) throws IOException {
        int space = description.indexOf(' ');
        return map(description.substring(0, space), Long.parseLong(description.substring(space + 1)));
    }

    private static RankFile map(String path, long bytes) throws IOException {
        return new RankFile(
                path, Integer.parseInt(Path.of(path).getName(1).toString()), SharedFiles.map(path, bytes), bytes);
    }

    /** Returns where another of its owner's descriptors can be opened. */
    String pathOf(int descriptor) {
        return Path.of(path).resolveSibling(Integer.toString(descriptor)).toString();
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
        return !Files.isSymbolicLink(Path.of(path))
                && !Files.exists(Path.of(path).resolveSibling("../exe"));
    }

    @Override
    public void close() throws IOException {
        SharedFiles.unmap(address, bytes);
    }
}
