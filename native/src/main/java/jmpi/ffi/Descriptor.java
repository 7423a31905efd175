package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** An open file descriptor. Unlike a NIO channel, it stays open when its thread is interrupted. */
public record Descriptor(int number) implements AutoCloseable {
    private static final Libc SOCKET = new Libc("socket");
    private static final Libc CONNECT = new Libc("connect");
    private static final Libc OPEN = new Libc("open");
    static final Libc READ = new Libc("read");
    static final Libc WRITE = new Libc("write");
    private static final Libc CLOSE = new Libc("close");
    private static final Libc POLL = new Libc("poll");
    static final short POLLIN = 1;
    private static final short POLLRDHUP = 0x2000;
    private static final int FIONREAD = 0x541B;
    private static final int O_RDWR = 2;
    private static final short AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;
    static final int CLOSE_ON_EXEC = 0x80000;

    public static Descriptor connect(String unixSocketPath) throws IOException {
        Descriptor socket = new Descriptor(SOCKET.callInt(AF_UNIX, SOCK_STREAM | CLOSE_ON_EXEC));
        try (Arena arena = Arena.ofConfined()) {
            // A sockaddr_un is the 16-bit family followed by the path.
            MemorySegment address = arena.allocateFrom(" ".repeat(Short.BYTES) + unixSocketPath);
            RawMemory.putShort(address.address(), AF_UNIX);
            CONNECT.callInt(socket.number, address.address(), address.byteSize());
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Opens an existing file for reading and writing. */
    static Descriptor open(String path, int flags) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return new Descriptor(OPEN.callInt(arena.allocateFrom(path).address(), O_RDWR | CLOSE_ON_EXEC | flags));
        }
    }

    /** Returns where other processes open the same file, for as long as this one lives. */
    public String publicPath() throws IOException {
        return Path.of("/proc/self").toRealPath() + "/fd/" + number;
    }

    /** Returns a stream of what the descriptor reads; closing the stream does nothing. */
    public InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment buffer = arena.allocate(length);
                    int count = (int) READ.callLong(number, buffer.address(), length);
                    MemorySegment.copy(buffer, 0, MemorySegment.ofArray(into), offset, count);
                    return count == 0 && length > 0 ? -1 : count;
                }
            }
        };
    }

    /** Sleeps until there is something to read, and tells whether there is. It may return early for no reason. */
    public boolean awaitReadable(long timeoutNs) {
        return poll(POLLIN, timeoutNs);
    }

    /** Tells whether a socket's other end has been closed. It takes no data. */
    public boolean isHungUp() {
        return poll(POLLRDHUP, 0);
    }

    /** Returns how many bytes a pipe holds, at either end, or 0 for most other files. */
    public int unreadBytes() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            new Libc("ioctl").callUnchecked(number, FIONREAD, count.address(), 0, 0);
            return count.get(JAVA_INT, 0);
        }
    }

    /** Writes all of {@code bytes}, in one system call if the kernel takes them. */
    public void write(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(bytes.length).copyFrom(MemorySegment.ofArray(bytes));
            for (long done = 0; done < bytes.length; ) {
                done += WRITE.callLong(number, buffer.address() + done, bytes.length - done);
            }
        }
    }

    @Override
    public void close() throws IOException {
        CLOSE.callInt(number);
    }

    private boolean poll(short events, long timeoutNs) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pollfd = arena.allocateFrom(JAVA_INT, number, events);
            return (int) POLL.callUnchecked(pollfd.address(), 1, TimeUnit.NANOSECONDS.toMillis(timeoutNs), 0, 0) > 0;
        }
    }
}
