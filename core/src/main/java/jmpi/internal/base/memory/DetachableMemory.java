package jmpi.internal.base.memory;

import org.jspecify.annotations.Nullable;

/** Forwards to a buffer until it is detached, so that the program can get the buffer back while transfers still run. */
public final class DetachableMemory extends Memory {
    private @Nullable Memory target;
    private long targetStart;

    public DetachableMemory(Memory buffer) {
        super(buffer, 0, null);
        this.target = buffer;
    }

    /** Redirects reads to a copy of the buffer's data from offset {@code start} on. */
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
