package jmpi.internal.base.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Memory whose bytes are not the message's bytes, and so are converted through a small array. */
public abstract sealed class ConvertedMemory extends Memory permits BooleanMemory, SwappedMemory {
    private static final int BOUNCE_BYTES = 8192;
    private static final ThreadLocal<Bounce> READS = ThreadLocal.withInitial(Bounce::new);
    private static final ThreadLocal<Bounce> WRITES = ThreadLocal.withInitial(Bounce::new);

    /** One array, seen in the three ways that conversions need. */
    static final class Bounce {
        final byte[] array = new byte[BOUNCE_BYTES];
        final MemorySegment segment = MemorySegment.ofArray(array);
        final ContiguousMemory memory = ContiguousMemory.of(array);
    }

    ConvertedMemory(@Nullable Object origin, long start, @Nullable MemorySegment guard) {
        super(origin, start, guard);
    }

    abstract void encode(long offset, Bounce into, int bytes);

    abstract void decode(long offset, Bounce from, int bytes);

    @Override
    final void read(long offset, Memory to, long toOffset, long bytes) {
        Bounce bounce = READS.get();
        for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
            int piece = (int) Math.min(BOUNCE_BYTES, bytes - done);
            encode(offset + done, bounce, piece);
            to.write(toOffset + done, bounce.memory, 0, piece);
        }
    }

    @Override
    final void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        Bounce bounce = WRITES.get();
        for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
            int piece = (int) Math.min(BOUNCE_BYTES, bytes - done);
            from.copyTo(fromOffset + done, bounce.memory, 0, piece);
            decode(offset + done, bounce, piece);
        }
    }
}
