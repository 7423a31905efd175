package jmpi;

import java.util.stream.IntStream;
import jmpi.internal.base.datatype.BlockLayout;
import org.jspecify.annotations.Nullable;

/**
 * Divides a buffer into one block for each rank, for the collectives whose blocks vary. Units are the buffer's items.
 * Immutable.
 */
public final class Blocks {
    final BlockLayout layout;

    private Blocks(BlockLayout layout) {
        this.layout = layout;
    }

    static @Nullable BlockLayout layoutOf(@Nullable Blocks blocks) {
        return blocks == null ? null : blocks.layout;
    }
    /** Returns blocks that lie end to end. */
    public static Blocks of(long... counts) {
        return new Blocks(BlockLayout.of(counts));
    }

    /** Returns blocks that lie end to end. */
    public static Blocks of(int[] counts) {
        return of(widen(counts));
    }

    /** Returns blocks at the given offsets, in any order. Blocks that are received into must not overlap. */
    public static Blocks of(long[] counts, long[] offsets) {
        return new Blocks(new BlockLayout(counts.clone(), offsets));
    }

    /** Returns blocks at the given offsets, in any order. Blocks that are received into must not overlap. */
    public static Blocks of(int[] counts, int[] offsets) {
        return of(widen(counts), widen(offsets));
    }

    /** Divides {@code total} elements into {@code parts} blocks, the first of which are longer by one if need be. */
    public static Blocks even(long total, int parts) {
        return new Blocks(BlockLayout.even(total, parts));
    }

    /** Returns these blocks with every count and offset multiplied, as from rows to elements. */
    public Blocks times(long factor) {
        return new Blocks(layout.times(factor));
    }

    /** Returns the number of blocks. */
    public int size() {
        return layout.counts.length;
    }

    /** Returns the length of a rank's block. */
    public long count(int rank) {
        return layout.count(rank);
    }

    /** Returns where a rank's block starts. */
    public long offset(int rank) {
        return layout.offset(rank);
    }

    /** Returns the sum of the counts. */
    public long total() {
        return layout.total();
    }

    @Override
    public String toString() {
        return layout.toString();
    }

    private static long[] widen(int[] values) {
        return IntStream.of(values).asLongStream().toArray();
    }
}
