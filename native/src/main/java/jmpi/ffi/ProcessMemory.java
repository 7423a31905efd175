package jmpi.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads another process's memory, by {@code process_vm_readv}. One thread at a time may use it. */
public final class ProcessMemory {
    private static final Libc READ = new Libc("process_vm_readv");

    private static final int PR_SET_PTRACER = 0x59616d61;
    private static final int IOVEC_BYTES = 16;

    /** A call cannot be interrupted, and moves less than 2 GiB. */
    private static final long MAX_CALL_BYTES = 64 << 20;

    private final long iovecs;

    public ProcessMemory(Arena arena) {
        this.iovecs = RawMemory.allocate(arena, 2 * IOVEC_BYTES);
    }

    /**
     * Where the Yama module keeps processes apart, admits the others that this one's parent has started, and no more.
     * Elsewhere it does nothing.
     */
    public static void admitSiblings() {
        int parent = (int) new Libc("getppid").callUnchecked(0, 0, 0, 0, 0);
        // An orphan's parent is the ancestor of every process.
        if (parent > 1) {
            new Libc("prctl").callUnchecked(PR_SET_PTRACER, parent, 0, 0, 0);
        }
    }

    /**
     * Tells whether all was copied.
     *
     * @param held null, or the segment of the local range, whose arena then cannot be closed during the copy
     * @throws IllegalStateException if that arena has been closed
     */
    public boolean read(int pid, long remote, long local, long bytes, @Nullable MemorySegment held) {

        for (long done = 0; done < bytes; done += MAX_CALL_BYTES) {
            long length = Math.min(MAX_CALL_BYTES, bytes - done);
            RawMemory.putLong(iovecs, local + done);
            RawMemory.putLong(iovecs + Long.BYTES, length);
            RawMemory.putLong(iovecs + IOVEC_BYTES, remote + done);
            RawMemory.putLong(iovecs + IOVEC_BYTES + Long.BYTES, length);
            long copied = held == null
                    ? READ.callWithoutGarbage(pid, iovecs, 1, iovecs + IOVEC_BYTES, 1)
                    : READ.callHolding(held, pid, iovecs, 1, iovecs + IOVEC_BYTES, 1);
            if (copied != length) {
                return false;
            }
        }
        return true;
    }
}
