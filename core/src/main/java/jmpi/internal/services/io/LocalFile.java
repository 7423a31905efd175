package jmpi.internal.services.io;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import jmpi.ffi.LinuxFiles;

/**
 * This rank's descriptor of a file, with POSIX's semantics: writes to different bytes do not disturb each other, and a
 * read sees the writes that have returned on any host. It stays open when its thread is interrupted.
 */
abstract sealed class LocalFile implements AutoCloseable permits ChannelFile, NfsFile {
    static LocalFile open(Path path, Set<? extends OpenOption> options) throws IOException {
        FileLookup.refresh(path);
        FileLookup.checkNoFolder(path);
        ChannelFile file = new ChannelFile(path, options);
        if (LinuxFiles.fileSystemOf(path) != LinuxFiles.FileSystemType.NFS) {
            return file;
        }
        // Opening the channel has created or truncated the file as asked. Reopen the file without NFS's caches.
        file.close();
        return new NfsFile(LinuxFiles.openUncached(path, options.contains(READ), options.contains(WRITE)));
    }

    abstract long size() throws IOException;

    abstract void sync() throws IOException;

    abstract void truncate(long bytes) throws IOException;

    /** Returns how many bytes it has read, which is not positive at the end of the file. */
    abstract int readSome(ByteBuffer into, long position) throws IOException;

    abstract int writeSome(ByteBuffer from, long position) throws IOException;

    /** Closing again does nothing. */
    @Override
    public abstract void close() throws IOException;

    /** Tells whether the file has as many bytes as its size says. Those in {@code /proc} and {@code /sys} do not. */
    final boolean endsAt(long size) throws IOException {
        return size > 0 && readSome(ByteBuffer.allocate(1), size - 1) > 0;
    }

    final void setSize(long bytes) throws IOException {
        if (bytes > size()) {
            write(ByteBuffer.allocate(1), bytes - 1);
        } else {
            truncate(bytes);
        }
    }

    /** Allocates disk blocks for the first {@code bytes} of the file, by writing their content back, or zeros. */
    final void preallocate(long bytes, boolean canRead) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(1 << 20);
        for (long at = canRead ? 0 : size(); at < bytes; at += block.capacity()) {
            Arrays.fill(block.array(), (byte) 0);
            int length = (int) Math.min(block.capacity(), bytes - at);
            if (canRead) {
                read(block.slice(0, length), at);
            }
            write(block.slice(0, length), at);
        }
    }

    /** Fills the buffer, unless the file ends first. */
    final void read(ByteBuffer into, long position) throws IOException {
        for (long at = position; into.hasRemaining(); ) {
            int count = readSome(into, at);
            if (count <= 0) {
                return;
            }
            at += count;
        }
    }

    final void write(ByteBuffer from, long position) throws IOException {
        for (long at = position; from.hasRemaining(); ) {
            at += writeSome(from, at);
        }
    }
}
