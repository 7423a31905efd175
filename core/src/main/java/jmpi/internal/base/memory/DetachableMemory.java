package jmpi.internal.base.memory;

import org.jspecify.annotations.Nullable;

/** Stands for a buffer that the program may get back while messages still refer to it. */
public final class DetachableMemory extends Memory {
    private @Nullable Memory target;
    private long targetStart;

    public DetachableMemory(Memory buffer) {
        super(buffer, 0, null);
        this.target = buffer;
    }

    /** From now on, reads come from a copy of the buffer that starts at one of its offsets. */
    public synchronized void readFrom(Memory copy, long start) {
        target = copy;
        targetStart = start;
    }

    /** From now on, writes are dropped. */
    public synchronized void dropWrites() {
        target = null;
    }

    @Override
    synchronized void read(long offset, Memory to, long toOffset, long bytes) {
        if (target != null) {
            copy(target, offset - targetStart, to, toOffset, bytes);
        }
    }

    @Override
    synchronized void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        if (target != null) {
            copy(from, fromOffset, target, offset - targetStart, bytes);
        }
    }
}
