package jmpi.internal.base.memory;

import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/** Memory that reports each copy from or to it. A device, which goes by address, is not reported. */
public final class TimedMemory extends Memory {
    public final MemorySegment segment;

    private final Memory memory;

    private final Lifetime lifetime;
    private final LongConsumer onCopy;

    /** @param isRegistrable false for an array, and for native memory that a device cannot reach */
    public TimedMemory(MemorySegment segment, boolean isRegistrable, LongConsumer onCopy) {
        super(segment.heapBase().orElse(null), segment.address(), null);
        this.segment = segment;
        this.memory = ContiguousMemory.of(segment);
        this.lifetime = isRegistrable ? new Lifetime() : null;
        this.onCopy = onCopy;
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        onCopy.accept(bytes);
        memory.read(offset, to, toOffset, bytes);
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        onCopy.accept(bytes);
        memory.write(offset, from, fromOffset, bytes);
    }

    @Override
    public Object pinnableArray() {
        return memory.pinnableArray();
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
