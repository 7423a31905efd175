package jmpi.internal.base.memory;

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

    private final long[] words = new long[2];

    private final ContiguousMemory wordsMemory = ContiguousMemory.of(words);

    private enum Guess {
        UNKNOWN,
        UNCHANGED,
        REWRITTEN
    }

    /** Guesses whether a range has changed. Returns false for an unknown range and for closable memory. */
    public boolean isRewritten(Memory memory, long offset, long bytes) {
        return guess(memory, offset, bytes) == Guess.REWRITTEN;
    }

    /** Guesses whether a range is as it was last sent. Returns false for an unknown range and for closable memory. */
    public boolean isUnchanged(Memory memory, long offset, long bytes) {
        return guess(memory, offset, bytes) == Guess.UNCHANGED;
    }

    /** Marks a range as rewritten after jmpi itself has written it, even if the two sampled words are unchanged. */
    public void onWritten(Memory memory, long offset, long bytes) {
        samples[slotOf(rangeOf(memory, offset, bytes))]++;
    }

    private Guess guess(Memory memory, long offset, long bytes) {
        if (!(memory instanceof ContiguousMemory flat) || flat.closableSegment() != null) {
            return Guess.UNKNOWN;
        }
        long third = bytes / 3 & -Long.BYTES;
        flat.copyTo(offset + third, wordsMemory, 0, Long.BYTES);
        flat.copyTo(offset + 2 * third, wordsMemory, Long.BYTES, Long.BYTES);
        long range = rangeOf(memory, offset, bytes);
        int slot = slotOf(range);
        long sample = 31 * words[0] + words[1];
        Guess guess =
                ranges[slot] != range ? Guess.UNKNOWN : samples[slot] == sample ? Guess.UNCHANGED : Guess.REWRITTEN;
        ranges[slot] = range;
        samples[slot] = sample;
        return guess;
    }

    private static long rangeOf(Memory memory, long offset, long bytes) {
        return (System.identityHashCode(memory.origin()) + memory.position(offset) + 31 * bytes)
                * 0x9E37_79B9_7F4A_7C15L;
    }

    private static int slotOf(long range) {
        return (int) (range >>> (Long.SIZE - SLOT_BITS));
    }
}
