package jmpi.internal.services.io;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Dataloop;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.NoncontiguousMemory;

/** A buffer for one range of a file. It marks the bytes that an access covers, and writes only those. */
final class Stripe implements AutoCloseable {
    /** Reading through a gap this short is cheaper than another call. */
    private static final int MAX_READ_GAP_BYTES = 32 << 10;

    final int capacity;
    private final Arena arena = Arena.ofShared();
    private final ByteBuffer buffer;
    private final Memory memory;
    private final BitSet named = new BitSet();
    private final Dataloop.Visitor naming = this::name;

    // The last run that was marked.
    private long lastRunStart;
    private long lastRunBytes;

    Stripe(int capacity) {
        MemorySegment segment = arena.allocate(capacity, RawMemory.CACHE_LINE_BYTES);
        this.capacity = capacity;
        this.buffer = segment.asByteBuffer();
        this.memory = ContiguousMemory.checked(segment.address(), capacity);
    }

    /** Marks the runs of a {@linkplain Dataloop#walk walk}, and returns them as one packed stream. */
    BufferDescriptor place(Dataloop shape, long origin, long skip, long bytes) {
        shape.walk(origin, skip, bytes, naming);
        return lastRunBytes == bytes
                ? new BufferDescriptor(memory, lastRunStart, bytes, Datatype.BYTE)
                : new BufferDescriptor(
                        new NoncontiguousMemory(memory, origin, shape, 0, 1), skip, bytes, Datatype.BYTE);
    }

    void clear() {
        named.clear();
    }

    void write(LocalFile file, long origin) throws IOException {
        for (int start = named.nextSetBit(0); start >= 0; ) {
            int end = named.nextClearBit(start);
            file.write(buffer.limit(end).position(start), origin + start);
            start = named.nextSetBit(end);
        }
    }

    /** Reads the marked bytes. Returns the offset at which the file ended too early, or {@link FileAccess#NOWHERE}. */
    long read(LocalFile file, long origin) throws IOException {
        for (int start = named.nextSetBit(0); start >= 0; ) {
            int end = named.nextClearBit(start);
            int next = named.nextSetBit(end);
            for (; next >= 0 && next - end <= MAX_READ_GAP_BYTES; next = named.nextSetBit(end)) {
                end = named.nextClearBit(next);
            }
            file.read(buffer.limit(end).position(start), origin + start);
            if (buffer.hasRemaining()) {
                return origin + buffer.position();
            }
            start = next;
        }
        return FileAccess.NOWHERE;
    }

    @Override
    public void close() {
        arena.close();
    }

    private void name(long at, long bytes, long stride, long count) {
        for (long run = 0; run < count; run++) {
            named.set((int) (at + run * stride), (int) (at + run * stride + bytes));
        }
        lastRunStart = at;
        lastRunBytes = bytes;
    }
}
