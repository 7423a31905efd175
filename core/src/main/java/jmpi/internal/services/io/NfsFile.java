package jmpi.internal.services.io;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import jmpi.ffi.Descriptor;
import jmpi.ffi.LinuxFiles;

/**
 * A file on NFS, which bypasses the client's caches. Through them, a write would be extended to its whole page and so
 * undo another host's, and reads and sizes would be stale. ROMIO gets the same effect from a lock around each access,
 * which costs two more round trips and needs a mount that has locks.
 */
final class NfsFile extends LocalFile {
    private final Descriptor descriptor;
    private volatile boolean isClosed;

    NfsFile(Descriptor descriptor) {
        this.descriptor = descriptor;
    }

    /** Returns the inode number, which is the same on all NFS clients. */
    long inode() throws IOException {
        return LinuxFiles.statusOf(descriptor()).inode();
    }

    @Override
    long size() throws IOException {
        return LinuxFiles.statusOf(descriptor()).bytes();
    }

    @Override
    void sync() throws IOException {
        LinuxFiles.sync(descriptor());
    }

    @Override
    void truncate(long bytes) throws IOException {
        LinuxFiles.truncate(descriptor(), bytes);
    }

    @Override
    int readSome(ByteBuffer into, long position) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment given = MemorySegment.ofBuffer(into);
            MemorySegment room = given.isNative() ? given : arena.allocate(given.byteSize());
            int count = LinuxFiles.read(descriptor(), room, position);
            if (!given.isNative()) {
                given.copyFrom(room.asSlice(0, count));
            }
            into.position(into.position() + count);
            return count;
        }
    }

    @Override
    int writeSome(ByteBuffer from, long position) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment given = MemorySegment.ofBuffer(from);
            MemorySegment data =
                    given.isNative() ? given : arena.allocate(given.byteSize()).copyFrom(given);
            int count = LinuxFiles.write(descriptor(), data, position);
            from.position(from.position() + count);
            return count;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (!isClosed) {
            isClosed = true;
            descriptor.close();
        }
    }

    /** Throws once the file is closed, since the descriptor's number may then belong to another file. */
    private Descriptor descriptor() throws IOException {
        if (isClosed) {
            throw new ClosedChannelException();
        }
        return descriptor;
    }
}
