package jmpi.internal.base.memory;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * One side of an Alltoall that takes no memory. The block between two ranks is a slice of one random pattern: reading
 * gives that slice, and writing checks against it. Its addresses are made up, and only a pretend device may use them.
 */
public final class GeneratedBlocks extends Memory {
    /** No real address is this high. */
    public static final long FIRST_ADDRESS = 1L << 60;

    private static final int MAX_BLOCK_BYTES = 1 << 20;
    private static final int STARTS = 1 << 18;
    private static final byte[] PATTERN = new byte[STARTS + MAX_BLOCK_BYTES];
    private static final ContiguousMemory PATTERN_MEMORY = ContiguousMemory.of(MemorySegment.ofArray(PATTERN));

    /** Simulated ranks run one at a time. */
    private static final byte[] ARRIVED = new byte[MAX_BLOCK_BYTES];

    private static final ContiguousMemory ARRIVED_MEMORY = ContiguousMemory.of(MemorySegment.ofArray(ARRIVED));

    static {
        new Random(1).nextBytes(PATTERN);
    }

    private final Lifetime lifetime = new Lifetime();
    private final int rank;
    private final int blockBytes;
    private final int[] receivedBytes;

    public GeneratedBlocks(long address, int rank, int ranks, int blockBytes) {
        super(null, address, null);
        this.rank = rank;
        this.blockBytes = blockBytes;
        this.receivedBytes = new int[ranks];
    }

    /** Tells whether each block has had as many bytes written as it holds. */
    public boolean isComplete() {
        return IntStream.of(receivedBytes).allMatch(bytes -> bytes == blockBytes);
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        for (long done = 0; done < bytes; ) {
            int within = (int) ((offset + done) % blockBytes);
            int piece = (int) Math.min(bytes - done, blockBytes - within);
            to.write(
                    toOffset + done, PATTERN_MEMORY, start(rank, (int) ((offset + done) / blockBytes)) + within, piece);
            done += piece;
        }
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        int source = (int) (offset / blockBytes);
        int within = (int) (offset % blockBytes);
        int expected = start(source, rank) + within;
        from.copyTo(fromOffset, ARRIVED_MEMORY, 0, bytes);
        if (!Arrays.equals(ARRIVED, 0, (int) bytes, PATTERN, expected, expected + (int) bytes)) {
            throw new AssertionError("rank " + rank + " got wrong data at byte " + within + " of block " + source);
        }
        receivedBytes[source] += (int) bytes;
    }

    @Override
    public Lifetime lifetime() {
        return lifetime;
    }

    @Override
    public long capacityBytes() {
        return (long) receivedBytes.length * blockBytes;
    }

    private static int start(int source, int dest) {
        return (int) (((long) source << 20 | dest) * 0x9E37_79B9_7F4A_7C15L >>> 40) % STARTS;
    }
}
