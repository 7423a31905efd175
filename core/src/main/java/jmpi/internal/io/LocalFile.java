package jmpi.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** This rank's descriptor of a file. Unlike a {@code FileChannel}, it stays open when its thread is interrupted. */
public final class LocalFile implements AutoCloseable {
    /** Makes the JDK's asynchronous channel, which no interrupt closes, do its work on the calling thread. */
    private static final class CallerRuns extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }

    private final AsynchronousFileChannel channel;

    LocalFile(Path path, Set<? extends OpenOption> options) throws IOException {
        if (Files.isDirectory(path)) {
            throw new FileSystemException(path.toString(), null, "Is a directory");
        }
        this.channel = AsynchronousFileChannel.open(path, options, new CallerRuns());
    }

    /** Makes the name of a file that has just been renamed durable. */
    static void syncFolderOf(Path file) throws IOException {
        try (AsynchronousFileChannel folder = AsynchronousFileChannel.open(
                file.resolveSibling("."), Set.of(StandardOpenOption.READ), new CallerRuns())) {
            folder.force(true);
        }
    }

    long size() throws IOException {
        return channel.size();
    }

    void setSize(long bytes) throws IOException {
        if (bytes > size()) {
            write(ByteBuffer.allocate(1), bytes - 1);
        } else {
            channel.truncate(bytes);
        }
    }

    /** Gives every block of the first bytes its place on the disk, by writing what it holds. */
    void preallocate(long bytes, boolean canRead) throws IOException {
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

    void sync() throws IOException {
        channel.force(true);
    }

    /** Fills the buffer, unless the file ends first. */
    void read(ByteBuffer into, long position) throws IOException {
        for (long at = position; into.hasRemaining(); ) {
            int count = resultOf(channel.read(into, at));
            if (count < 0) {
                return;
            }
            at += count;
        }
    }

    void write(ByteBuffer from, long position) throws IOException {
        for (long at = position; from.hasRemaining(); ) {
            at += resultOf(channel.write(from, at));
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static int resultOf(Future<Integer> access) throws IOException {
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return access.get();
                } catch (InterruptedException e) {
                    wasInterrupted = true;
                } catch (ExecutionException e) {
                    throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
