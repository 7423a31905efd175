package jmpi.internal.engine.p2p;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.SharedHeap;

/**
 * Lets sender and receiver share one copy between their buffers. Each claims a chunk at a time, the receiver from the
 * front and the sender from the back, so either can finish alone and each tends to touch the same lines every time.
 *
 * <p>The counters lie in the sender's heap, and are the receiver's to use until it answers the RTS.
 *
 * <pre>
 * | chunks claimed, by both | chunks that the sender has copied | the token of {@link SingleCopy} | padding |
 * </pre>
 */
public final class CooperativeCopy {
    /** One side's way to copy a part of the message. */
    public interface Chunks {
        void copy(long start, long bytes);

        default boolean hasPeerDied() {
            return false;
        }
    }

    /** Below this length, telling the sender costs more than its help saves. */
    static final long MIN_BYTES = 32 << 10;

    static final long NO_CLAIMS = SharedHeap.FULL;

    private static final int CLAIMED = 0;
    private static final int COPIED_BY_SENDER = 8;
    static final int TOKEN = 16;

    /** Below this length a copy is mostly overhead. */
    private static final long MIN_CHUNK_BYTES = 16 << 10;

    private static final long MAX_CHUNK_BYTES = 256 << 10;
    private static final int WANTED_CHUNKS = 8;
    private static final int SPINS_PER_YIELD = 1024;

    private final long counters;
    /** One bit for each set of counters that is free. */
    private long free = -1L;

    CooperativeCopy(SharedHeap heap) {
        counters = heap.allocate((long) Long.SIZE * RawMemory.PADDING_BYTES);
    }

    /** Returns the address of fresh counters, or {@link #NO_CLAIMS} if all are in use. */
    long reserve() {
        if (free == 0) {
            return NO_CLAIMS;
        }
        long claims = counters + (long) Long.numberOfTrailingZeros(free) * RawMemory.PADDING_BYTES;
        free &= free - 1;
        RawMemory.putLong(claims + CLAIMED, 0);

        RawMemory.putLong(claims + COPIED_BY_SENDER, 0);
        return claims;
    }

    boolean isInUse() {
        return free != -1L;
    }

    void release(long claims) {
        free |= 1L << ((claims - counters) / RawMemory.PADDING_BYTES);
    }

    /** The receiver's part: returns when the whole range has been copied, or false if the sender has died. */
    public static boolean copyAsReceiver(long claims, Chunks copier, long bytes) {

        long chunkBytes = chunkBytes(bytes);
        long chunks = Math.ceilDiv(bytes, chunkBytes);
        long mine = 0;
        while (mine < chunks && RawMemory.getAndAddLong(claims + CLAIMED, 1) < chunks) {
            copyChunk(mine++, chunkBytes, copier, bytes);
        }
        // The sender is inside a copy that nothing can block, so this wait is short.
        for (int spins = 1; RawMemory.getLongAcquire(claims + COPIED_BY_SENDER) != chunks - mine; spins++) {
            if (spins % SPINS_PER_YIELD == 0) {
                if (copier.hasPeerDied()) {
                    return false;
                }
                Thread.yield();
            } else {
                Thread.onSpinWait();
            }
        }
        return true;
    }

    /** The sender's part: returns when no chunk is left to claim. */
    public static void copyAsSender(long claims, Chunks copier, long bytes) {
        long chunkBytes = chunkBytes(bytes);
        long chunks = Math.ceilDiv(bytes, chunkBytes);
        for (long mine = 1; RawMemory.getAndAddLong(claims + CLAIMED, 1) < chunks; mine++) {
            copyChunk(chunks - mine, chunkBytes, copier, bytes);
            RawMemory.putLongRelease(claims + COPIED_BY_SENDER, mine);
        }
    }

    private static long chunkBytes(long bytes) {
        return Math.clamp(Long.highestOneBit(bytes) / WANTED_CHUNKS, MIN_CHUNK_BYTES, MAX_CHUNK_BYTES);
    }

    private static void copyChunk(long chunk, long chunkBytes, Chunks copier, long bytes) {
        long start = chunk * chunkBytes;
        copier.copy(start, Math.min(chunkBytes, bytes - start));
    }
}
