package jmpi.tcp;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import jmpi.ffi.RawMemory;

/** Bytes of a stream that have been read and not delivered, or built and not written. They lie from start to end. */
final class StreamBuffer {
    /** Buffers of one length. A peer holds one only while it has such bytes, so idle peers cost none. */
    static final class Pool {
        final int capacity;

        private final Arena arena;
        private final ArrayDeque<StreamBuffer> spares = new ArrayDeque<>();

        Pool(Arena arena, int capacity) {
            this.arena = arena;
            this.capacity = capacity;
        }

        StreamBuffer take() {
            return spares.isEmpty() ? new StreamBuffer(this) : spares.removeLast();
        }
    }

    final long address;
    final int capacity;
    int start;
    int end;

    private final Pool pool;
    private final ByteBuffer view;

    private StreamBuffer(Pool pool) {
        this.pool = pool;
        this.capacity = pool.capacity;
        this.address = RawMemory.allocate(pool.arena, capacity);
        this.view = RawMemory.ALL.asSlice(address, capacity).asByteBuffer();
    }

    /** Returns the number of bytes read, or -1 at the end of the stream. */
    int readFrom(SocketChannel channel) throws IOException {
        int bytes = channel.read(view.limit(capacity).position(end));
        end += Math.max(0, bytes);
        return bytes;
    }

    /** Tells whether the kernel took anything. */
    boolean writeTo(SocketChannel channel) throws IOException {
        int bytes = channel.write(view.limit(end).position(start));
        start += bytes;
        return bytes > 0;
    }

    void moveToFront() {
        view.limit(end).position(start).compact();
        end -= start;
        start = 0;
    }

    void release() {
        start = 0;
        end = 0;
        pool.spares.addLast(this);
    }
}
