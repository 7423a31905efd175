package jmpi.internal.base.datatype;

import java.util.Arrays;
import java.util.stream.LongStream;
import jmpi.MpiException;
import jmpi.internal.base.errors.ArgumentChecks;
import org.jspecify.annotations.Nullable;

/** The counts and displacements of a collective's "v" form, in items. Immutable. */
public final class BlockLayout {
    /** The limit on counts and offsets. It exceeds any real buffer, and keeps their sums from overflowing. */
    private static final long MAX_ELEMENTS = 1L << 56;

    public final long[] counts;

    public final long[] offsets;

    /** Whether the blocks lie end to end from offset 0. */
    public final boolean packed;

    private final long total;

    private final long end;

    /** Keeps {@code counts}. With no offsets given, the blocks lie end to end. */
    public BlockLayout(long[] counts, long @Nullable [] given) {
        if (given != null && given.length != counts.length) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "there are " + counts.length + " counts but " + given.length + " offsets");
        }
        this.counts = counts;
        this.offsets = new long[counts.length];
        long sum = 0;
        long furthest = 0;
        boolean endToEnd = true;
        for (int i = 0; i < counts.length; i++) {
            offsets[i] = given == null ? sum : given[i];
            if (counts[i] < 0 || counts[i] > MAX_ELEMENTS - sum) {
                throw ArgumentChecks.outOfRange(
                        MpiException.Reason.COUNT, "counts[" + i + "]", counts[i], 0, MAX_ELEMENTS - sum);
            }
            if (offsets[i] < 0 || offsets[i] > MAX_ELEMENTS) {
                throw ArgumentChecks.outOfRange(
                        MpiException.Reason.COUNT, "offsets[" + i + "]", offsets[i], 0, MAX_ELEMENTS);
            }
            endToEnd &= offsets[i] == sum;
            sum += counts[i];
            furthest = Math.max(furthest, counts[i] == 0 ? 0 : offsets[i] + counts[i]);
        }
        this.total = sum;
        this.end = furthest;
        this.packed = endToEnd;
    }

    public static BlockLayout even(long total, int parts) {
        if (total < 0 || total > MAX_ELEMENTS) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "total", total, 0, MAX_ELEMENTS);
        }
        if (parts < 1) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "parts", parts, 1, Integer.MAX_VALUE);
        }
        long[] counts = new long[parts];
        for (int i = 0; i < parts; i++) {
            counts[i] = total / parts + (i < total % parts ? 1 : 0);
        }
        return new BlockLayout(counts, null);
    }

    public BlockLayout times(long factor) {
        long most = MAX_ELEMENTS
                / Math.max(1, Math.max(total, LongStream.of(offsets).max().orElse(0)));
        if (factor < 0 || factor > most) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "factor", factor, 0, most);
        }
        return new BlockLayout(
                LongStream.of(counts).map(count -> count * factor).toArray(),
                LongStream.of(offsets).map(offset -> offset * factor).toArray());
    }

    public long count(int rank) {
        return counts[checked(rank)];
    }

    public long offset(int rank) {
        return offsets[checked(rank)];
    }

    public long total() {
        return total;
    }

    @Override
    public String toString() {
        return "Blocks[counts=" + Arrays.toString(counts) + ", offsets=" + Arrays.toString(offsets) + "]";
    }

    /** Checks that there is a block for each rank, and that all lie inside the buffer. */
    public void checkFits(String name, BufferDescriptor buffer, int ranks) {
        if (counts.length != ranks) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has " + counts.length + " blocks but must have one for each of " + ranks + " ranks");
        }
        if (end > buffer.count()) {
            throw new MpiException(
                    MpiException.Reason.COUNT, name + " needs " + end + " elements but its buffer is " + buffer);
        }
    }

    private int checked(int rank) {
        return ArgumentChecks.checkRank("rank", rank, counts.length);
    }

    public static BlockLayout of(long... counts) {
        return new BlockLayout(counts.clone(), null);
    }
}
