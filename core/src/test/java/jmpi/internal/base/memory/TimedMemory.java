package jmpi.internal.base.memory;

import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/** Native memory that reports each copy from or to it. A device, which goes by address, is not reported. */
public final class TimedMemory extends Memory {
    public final MemorySegment segment;

    private final Lifetime lifetime;
    private final LongConsumer onCopy;

    /** @param isRegistrable false for memory that stands for an array */
    public TimedMemory(MemorySegment segment, boolean isRegistrable, LongConsumer onCopy) {
        super(null, segment.address(), null);
        this.segment = segment;
        this.lifetime = isRegistrable ? new Lifetime() : null;
        this.onCopy = onCopy;
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        onCopy.accept(bytes);
        to.write(toOffset, ContiguousMemory.ADDRESSES, position(offset), bytes);
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        onCopy.accept(bytes);
        from.copyTo(fromOffset, ContiguousMemory.ADDRESSES, position(offset), bytes);
    }

    @Override
    public Lifetime lifetime() {
        return lifetime;
    }

    @Override
    public long capacityBytes() {
        return segment.byteSize();
    }
}
