package jmpi.internal.base.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Elements stored in the byte order that is not the machine's, as most views of a {@code ByteBuffer} are. */
public final class SwappedMemory extends ConvertedMemory {
    private final MemorySegment segment;
    private final ValueLayout stored;
    private final ValueLayout sent;

    public SwappedMemory(MemorySegment segment, ValueLayout stored) {
        super(originOf(segment), segment.address(), segment);
        this.segment = segment;
        this.stored = stored.withByteAlignment(1);
        this.sent = this.stored.withOrder(ByteOrder.nativeOrder());
    }

    @Override
    void encode(long offset, Bounce into, int bytes) {
        MemorySegment.copy(segment, stored, offset, into.segment, sent, 0, bytes / sent.byteSize());
    }

    @Override
    void decode(long offset, Bounce from, int bytes) {
        MemorySegment.copy(from.segment, sent, 0, segment, stored, offset, bytes / sent.byteSize());
    }
}
