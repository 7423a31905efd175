package jmpi.internal.io;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jmpi.ffi.RawMemory;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.datatype.Datatype;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Dataloop;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.NoncontiguousMemory;

/** A buffer for one range of a file, which remembers which of its bytes an access has named. Only those are written. */
final class Stripe {
    private static final int WORDS_PER_RUNS = 4;

    /** Reading through a gap this short is cheaper than another call. */
    private static final int MAX_READ_GAP_BYTES = 32 << 10;

    final int capacity;
    private final ByteBuffer buffer;
    private final Memory memory;
    private final BitSet named = new BitSet();

    Stripe(Arena arena, int capacity) {
        MemorySegment segment = arena.allocate(capacity, RawMemory.CACHE_LINE_BYTES);
        this.capacity = capacity;
        this.buffer = segment.asByteBuffer();
        this.memory = ContiguousMemory.checked(segment.address(), capacity);
    }

    /** Takes the result of {@link FileView#runs}, and returns those runs as one packed stream. */
    BufferDescriptor place(long[] words) {
        List<Dataloop> shapes = new ArrayList<>();
        for (int i = 0; i < words.length; i += WORDS_PER_RUNS) {
            long at = words[i];
            long bytes = words[i + 1];
            long stride = words[i + 2];
            long count = words[i + 3];
            shapes.add(Dataloop.run(bytes).repeated(count, stride).shifted(at));
            for (long run = 0; run < count; run++) {
                named.set((int) (at + run * stride), (int) (at + run * stride + bytes));
            }
        }
        Dataloop shape = Dataloop.sequence(shapes);
        return shape.isOneRun()
                ? new BufferDescriptor(memory, words[0], shape.size, Datatype.BYTE)
                : new BufferDescriptor(
                        new NoncontiguousMemory(memory, 0, shape, capacity, 1), 0, shape.size, Datatype.BYTE);
    }

    void clear() {
        named.clear();
    }

    void write(LocalFile file, long origin) throws IOException {
        for (int start = named.nextSetBit(0); start >= 0; ) {
            int end = named.nextClearBit(start);
            file.write(buffer.slice(start, end - start), origin + start);
            start = named.nextSetBit(end);
        }
    }

    void read(LocalFile file, long origin) throws IOException {
        for (int start = named.nextSetBit(0); start >= 0; ) {
            int end = named.nextClearBit(start);
            int next = named.nextSetBit(end);
            for (; next >= 0 && next - end <= MAX_READ_GAP_BYTES; next = named.nextSetBit(end)) {
                end = named.nextClearBit(next);
            }
            ByteBuffer range = buffer.slice(start, end - start);
            file.read(range, origin + start);
            if (range.hasRemaining()) {
                throw new EOFException("it became shorter during the read");
            }
            start = next;
        }
    }
}
