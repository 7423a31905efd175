package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a process that sleeps on descriptors, where a futex cannot reach it. It is a pipe, because another process can
 * open that through {@code /proc}, and an eventfd not.
 */
public final class Doorbell implements AutoCloseable {
    private static final Libc PIPE2 = new Libc("pipe2");
    private static final Libc PPOLL = new Libc("ppoll");
    private static final int NONBLOCK = 0x800;

    private static final long NANOS_PER_SECOND = 1_000_000_000;

    /** Offsets in the scratch memory: two {@code pollfd}s, a {@code timespec}, and the rings that were read. */
    private static final int POLLFD_BYTES = 8;

    private static final int EVENTS = 4;
    private static final int RETURNED_EVENTS = 6;
    private static final int TIMESPEC = 2 * POLLFD_BYTES;
    private static final int RINGS = TIMESPEC + 2 * Long.BYTES;
    private static final int RINGS_BYTES = 96;

    private final Descriptor pipe;
    /** Null in another process's doorbell. */
    private final @Nullable Descriptor writingEnd;

    private final long scratch;

    private Doorbell(Descriptor pipe, @Nullable Descriptor writingEnd, Arena owner) {
        this.pipe = pipe;
        this.writingEnd = writingEnd;
        this.scratch = RawMemory.allocate(owner, RINGS + RINGS_BYTES);
    }

    /** Makes one to {@link #await}. Its writing end stays open, or the pipe would read as hung up. */
    public static Doorbell create(Arena owner) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            PIPE2.callInt(ends.address(), NONBLOCK | Descriptor.CLOSE_ON_EXEC);
            return new Doorbell(
                    new Descriptor(ends.get(JAVA_INT, 0)), new Descriptor(ends.getAtIndex(JAVA_INT, 1)), owner);
        }
    }

    /** Opens another process's, to {@link #ring}. */
    public static Doorbell open(String publicPath, Arena owner) throws IOException {
        return new Doorbell(Descriptor.open(publicPath, NONBLOCK), null, owner);
    }

    /** Returns the descriptor that other processes {@link #open} through {@code /proc}. */
    public int number() {
        return pipe.number();
    }

    /** It fails only if the pipe is full of earlier rings. */
    public void ring() {
        Descriptor.WRITE.callWithoutGarbage(pipe.number(), scratch, 1, 0, 0);
    }

    /** Sleeps until it rings or another descriptor is readable. It may return early for no reason. */
    public void await(int other, long timeoutNs) {
        watch(scratch, pipe.number());
        watch(scratch + POLLFD_BYTES, other);
        RawMemory.putLong(scratch + TIMESPEC, timeoutNs / NANOS_PER_SECOND);
        RawMemory.putLong(scratch + TIMESPEC + Long.BYTES, timeoutNs % NANOS_PER_SECOND);
        PPOLL.callWithoutGarbage(scratch, 2, scratch + TIMESPEC, 0, 0);
        if (RawMemory.getShort(scratch + RETURNED_EVENTS) != 0) {
            Descriptor.READ.callWithoutGarbage(pipe.number(), scratch + RINGS, RINGS_BYTES, 0, 0);
        }
    }

    @Override
    public void close() throws IOException {
        pipe.close();
        if (writingEnd != null) {
            writingEnd.close();
        }
    }

    private static void watch(long pollfd, int descriptor) {
        RawMemory.putInt(pollfd, descriptor);
        RawMemory.putShort(pollfd + EVENTS, Descriptor.POLLIN);
    }
}
