package jmpi.internal.base.memory;

import java.lang.ref.Reference;
import jmpi.ffi.RawMemory;

/**
 * Guesses whether a buffer has been rewritten since it was last sent, from two of its words. Only speed depends on the
 * answer.
 *
 * <p>A peer that reads unchanged data finds it in its own cache, so a single copy costs almost nothing. Rewritten data
 * it must take from this core's cache line by line, and this core must take each line back to write it again. Two
 * copies can then be faster than one.
 */
public final class RewriteDetector {
    private static final int SLOT_BITS = 6;

    private final long[] ranges = new long[1 << SLOT_BITS];
    private final long[] samples = new long[1 << SLOT_BITS];

    /** Returns false for a range that it does not remember, and for memory that it cannot read by address. */
    public boolean isRewritten(Memory memory, long offset, long bytes) {
        long address = memory.nativeAddress(offset);
        if (address == Memory.NO_ADDRESS || memory.closableSegment() != null) {
            return false;
        }
        long range = rangeOf(address, bytes);
        int slot = slotOf(range);
        long sample;
        try {
            sample = 31 * RawMemory.getLong(address + bytes / 3) + RawMemory.getLong(address + bytes / 3 * 2);
        } finally {
            Reference.reachabilityFence(memory);
        }
        boolean isRewritten = ranges[slot] == range && samples[slot] != sample;
        ranges[slot] = range;
        samples[slot] = sample;
        return isRewritten;
    }

    /** Hears of a write of jmpi's own, which may leave the two words as they were. */
    public void onWritten(Memory memory, long offset, long bytes) {
        samples[slotOf(rangeOf(memory.nativeAddress(offset), bytes))]++;
    }

    private static long rangeOf(long address, long bytes) {
        return (address + 31 * bytes) * 0x9E37_79B9_7F4A_7C15L;
    }

    private static int slotOf(long range) {
        return (int) (range >>> (Long.SIZE - SLOT_BITS));
    }
}
