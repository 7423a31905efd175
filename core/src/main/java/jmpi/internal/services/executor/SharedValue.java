package jmpi.internal.services.executor;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Cleaner;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.BufferViews;
import jmpi.internal.base.datatype.Datatype;
import org.jspecify.annotations.Nullable;

/** What the manager keeps of a value that each worker is sent once. It is encoded outside the Java heap. */
public final class SharedValue {
    /** What a worker does with the decoded object. */
    public enum Use {
        VALUE,
        /** It is a task, whose result is the value. It runs when that is first asked for. */
        FACTORY,
        /** It is a task that runs on arrival. */
        INITIALIZER
    }

    static final int MIN_CHUNK_BYTES = 4096;
    static final int MAX_CHUNK_BYTES = 1 << 20;
    private static final AtomicLong LAST_ID = new AtomicLong();

    final long id = LAST_ID.incrementAndGet();
    final Use use;

    /** Those that it holds itself. */
    final Set<SharedValue> needs;

    final List<MemorySegment> chunks = new ArrayList<>();
    private final Arena arena = Arena.ofShared();
    private final TaskQueue queue;

    /** The manager counts as one until it closes the value, and so does each unfinished task that holds it. */
    private int users = 1;

    private boolean isClosed;

    /** Null for a factory's value, which the manager does not have. */
    private volatile @Nullable Object original;

    public SharedValue(TaskQueue queue, Use use, Object object) {
        this.queue = queue;
        this.use = use;
        this.original = use == Use.VALUE ? object : null;
        try (Appender out = new Appender()) {
            this.needs = TaskCodec.encode(object, out);
            retainAll(queue, needs);
        } catch (IOException | RuntimeException e) {
            arena.close();
            throw e instanceof IOException cause ? Rejections.ofCaptured(cause) : (RuntimeException) e;
        }
        queue.onShared(this);
    }

    /** Returns the value on the manager. */
    public Object original() {
        if (original instanceof Object value) {
            return value;
        }
        throw new IllegalStateException(
                use == Use.VALUE
                        ? "the shared value has been closed"
                        : "a value for each worker exists only in its tasks");
    }

    /** The workers forget it once the tasks that hold it have ended. */
    public void close() {
        synchronized (this) {
            if (isClosed) {
                return;
            }
            isClosed = true;
        }
        original = null;
        release();
    }

    /** Keeps all of them, or throws and keeps none. */
    static void retainAll(TaskQueue queue, Set<SharedValue> values) {
        List<SharedValue> kept = new ArrayList<>();
        for (SharedValue value : values) {
            if (!value.queue.equals(queue) || !value.tryRetain()) {
                kept.forEach(SharedValue::release);
                throw new RejectedExecutionException(
                        "the task holds a shared value that has been closed, or is another executor's");
            }
            kept.add(value);
        }
    }

    void release() {
        synchronized (this) {
            if (--users > 0) {
                return;
            }
        }
        needs.forEach(SharedValue::release);
        queue.onUnused(this);
    }

    /** Returns a header, and then the encoded object in pieces. */
    @SuppressWarnings("EnumOrdinal")
    List<BufferDescriptor> messages() {
        List<BufferDescriptor> parts =
                new ArrayList<>(List.of(BufferDescriptor.of(new long[] {id, use.ordinal(), chunks.size()})));
        chunks.forEach(chunk -> parts.add(BufferViews.of(chunk, Datatype.BYTE, ByteOrder.nativeOrder())));
        return parts;
    }

    boolean isFreed() {
        return !arena.scope().isAlive();
    }

    void freeWhenUnreachable() {
        Cleaner.create().register(this, arena::close);
    }

    void free() {
        arena.close();
    }

    private synchronized boolean tryRetain() {
        users += isClosed ? 0 : 1;
        return !isClosed;
    }

    private final class Appender extends OutputStream {
        private MemorySegment chunk = arena.allocate(MIN_CHUNK_BYTES);
        private int filled;

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] from, int offset, int bytes) {
            for (int done = 0; done < bytes; ) {
                if (filled == chunk.byteSize()) {
                    chunks.add(chunk);
                    chunk = arena.allocate(Math.min(MAX_CHUNK_BYTES, 2 * filled));
                    filled = 0;
                }
                int count = Math.min(bytes - done, (int) chunk.byteSize() - filled);
                MemorySegment.copy(from, offset + done, chunk, ValueLayout.JAVA_BYTE, filled, count);
                filled += count;
                done += count;
            }
        }

        @Override
        public void close() {
            chunks.add(chunk.asSlice(0, filled));
        }
    }
}
