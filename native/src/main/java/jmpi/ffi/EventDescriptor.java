package jmpi.ffi;

import java.io.IOException;
import java.lang.foreign.Arena;

/** An eventfd, by which one thread ends another's sleep on descriptors. */
public final class EventDescriptor implements AutoCloseable {
    private static final Libc EVENTFD = new Libc("eventfd");
    private static final int NONBLOCK = 0x800;

    private final Descriptor descriptor;

    /** The word that is written, and room for the one that is read. */
    private final long words;

    public EventDescriptor(Arena owner) throws IOException {
        this.descriptor = new Descriptor(EVENTFD.callInt(0, NONBLOCK | Descriptor.CLOSE_ON_EXEC));
        this.words = RawMemory.allocate(owner, 2 * Long.BYTES);
        RawMemory.putLong(words, 1);
    }

    public int number() {
        return descriptor.number();
    }

    /** Makes it readable until the next {@link #clear}. */
    public void signal() {
        Descriptor.WRITE.callWithoutGarbage(descriptor.number(), words, Long.BYTES, 0, 0);
    }

    public void clear() {
        Descriptor.READ.callWithoutGarbage(descriptor.number(), words + Long.BYTES, Long.BYTES, 0, 0);
    }

    @Override
    public void close() throws IOException {
        descriptor.close();
    }
}
