package jmpi.internal.services.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A file on a file system that has POSIX's semantics itself. */
final class ChannelFile extends LocalFile {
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

    ChannelFile(Path path, Set<? extends OpenOption> options) throws IOException {
        this.channel = AsynchronousFileChannel.open(path, options, new CallerRuns());
    }

    /** Makes the name of a file that has just been renamed durable. */
    static void syncFolderOf(Path file) throws IOException {
        try (AsynchronousFileChannel folder = AsynchronousFileChannel.open(
                file.resolveSibling("."), Set.of(StandardOpenOption.READ), new CallerRuns())) {
            folder.force(true);
        }
    }

    @Override
    long size() throws IOException {
        return channel.size();
    }

    @Override
    void sync() throws IOException {
        channel.force(true);
    }

    @Override
    void truncate(long bytes) throws IOException {
        channel.truncate(bytes);
    }

    @Override
    int readSome(ByteBuffer into, long position) throws IOException {
        return resultOf(channel.read(into, position));
    }

    @Override
    int writeSome(ByteBuffer from, long position) throws IOException {
        return resultOf(channel.write(from, position));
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
